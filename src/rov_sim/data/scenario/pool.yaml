schema_version: 1
kind: scenario
description: A BlueROV2 Heavy on a light tether in a 4 m test pool
step_s: 0.01
ocean:
  depth_m: 4
  density_kg_m3: 1000
  water_type: pool
  particles: 0.15
site: pool-gates
vehicles:
  - name: rov
    model: bluerov2-heavy
    position_m: [0, 0, -3]
    autopilots: [heading, depth, attitude]
    tether:                       # Blue Robotics' Fathom: 7.6 mm, 0.043 kg/m, and its limits. The rest are estimates
      top_m: [-3, 0, 0]
      attachment_m: [-0.2, 0, 0.1]
      segments: 60
      sections:
        - length_m: 14
          diameter_m: 0.0076
          mass_kg_m: 0.043
          axial_stiffness_n: 5e4
          bending_stiffness_n_m2: 0.01
          torsional_stiffness_n_m2: 0.008
          normal_drag: 1.2
          tangential_drag: 0.01
          normal_added_mass: 1.0
          working_load_n: 343
          breaking_load_n: 1520
          min_bend_radius_m: 0.1
demo:                             # through the first gate, turn, and back
  steps:
    - {duration_s: 10, surge: 0.2}
    - {duration_s: 1}
    - {duration_s: 6, yaw: 0.5}
    - {duration_s: 1}
    - {duration_s: 8, surge: 0.2}
