schema_version: 1
kind: scenario
description: A REMUS 100 under way in 40 m of open water, holding its depth and heading
ocean: {depth_m: 40, water_type: IB}
vehicles:
  - {name: auv, model: remus-100, position_m: [0, 0, -30], velocity_m_s: [1.5, 0, 0], autopilots: [heading, depth]}
demo:                             # a leg, a turn to port, and a dive
  steps:
    - {duration_s: 10, surge: 0.6}
    - {duration_s: 15, surge: 0.6, yaw: 1}
    - {duration_s: 10, surge: 0.6, heave: -1}
    - {duration_s: 10, surge: 0.6}
