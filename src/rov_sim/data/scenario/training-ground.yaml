schema_version: 1
kind: scenario
description: The work-class ROV over open sand in 60 m. Most of the built-in exercises are set here
ocean:
  depth_m: 60
  current_m_s: [0.05, 0.1, 0]
  water_type: II
  daylight_lux: 12000
usbl_head_m: [-14, -8, -6]
vehicles:
  - name: rov
    model: work-class
    position_m: [0, 0, -57]
    autopilots: [heading, depth]
    tether:                       # estimates, typical of a work-class tether
      top_m: [-14, -8, -38]
      attachment_m: [-0.06, 0, 0.98]
      winch: {paid_out_m: 42, max_rate_m_s: 0.8, max_tension_n: 9000}
      segments: 160
      sections:
        - length_m: 140
          diameter_m: 0.035
          mass_kg_m: 0.9
          axial_stiffness_n: 5e6
          bending_stiffness_n_m2: 20
          bending_damping_s: 0.02
          torsional_stiffness_n_m2: 15
          normal_drag: 1.2
          tangential_drag: 0.02
          normal_added_mass: 1.0
          working_load_n: 1e4
          breaking_load_n: 6e4
          min_bend_radius_m: 0.35
