schema_version: 1
kind: vehicle
name: sample
parts:
  - {name: float, box_m: [0.4, 0.3, 0.05], position_m: [0, 0, 0.1], density_kg_m3: 200, drag_coefficient: 1.1}
  - {name: can, cylinder_m: {radius: 0.05, length: 0.3}, rpy_deg: [0, 90, 0], mass_kg: 1, density_kg_m3: 2700, flooded: true}
  - name: keel
    units: mm
    position_m: [0, 0, -0.15]
    mass_kg: 4
    mesh: {vertices: [[0, 0, 0], [90, 0, 0], [0, 90, 0], [0, 0, 90]], triangles: [[0, 2, 1], [0, 1, 3], [1, 2, 3], [0, 3, 2]], centered: true}
added_mass: from_geometry
quadratic_drag: [20, from_geometry, from_geometry, from_geometry, from_geometry, from_geometry]
each_thruster: {max_forward_n: 20}
thrusters:
  - {name: port, position_m: [0, 0.2, 0], direction: [1, 0, 0]}
  - {name: starboard, position_m: [0, -0.2, 0], direction: [1, 0, 0]}
arms:
  - name: claw
    position_m: [0.25, 0, -0.05]
    joints:
      - &finger {name: left, finger: true, axis: [0, 0, 1], range_deg: [0, 45], max_rate_deg_s: 30, max_torque_n_m: 2,
                 link: {length_m: 0.1, radius_m: 0.01, mass_kg: 0.05, volume_m3: 3e-5, center_m: [0.05, 0.01, 0]}}
    followers:
      - {<<: *finger, name: right, follows: left, ratio: -1, range_deg: [-45, 0]}
sensors:
  - {name: imu, type: imu, rate_hz: 50}
