schema_version: 1
kind: scenario
ocean:
  waves: [{height_m: 0.3, period_s: 5, ramp_s: 1}, {type: jonswap, height_m: 0.2, period_s: 3, spread_deg: 10, ramp_s: 1}]
  current: {depth_m: [0, 5], times_s: [0, 60], east_m_s: [[0.2, 0], [0.3, 0]], north_m_s: [[0, 0], [0, 0.1]]}
  gusts: {speed_m_s: 0.05, time_s: 2}
  density_profile: {depth_m: [0, 5], density_kg_m3: [1020, 1026]}
  seabed: {extent_m: 40, z_m: [[-6, -5], [-5, -5.5]]}
site: {structures: [{name: walls, walls_m: [20, 20, 7]}]}
vehicles:
  - {model: vehicle.yaml, position_m: [0, 0, -0.2]}
objects:
  - name: ball
    position_m: [2, 0, 0]
    model: {parts: [{name: ball, sphere_m: {radius: 0.1}, density_kg_m3: 500}], linear_drag: [5, 5, 20, 0.01, 0.01, 0.01]}
