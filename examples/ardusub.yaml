schema_version: 1
kind: scenario
description: A BlueROV2 Heavy near the surface of a lake, for ArduSub to fly
ocean: {depth_m: 20, density_kg_m3: 1000, water_type: II}
vehicles:
  - {name: rov, model: bluerov2-heavy, position_m: [0, 0, -0.5], rpy_deg: [0, 0, 60]}
