schema_version: 1
kind: scenario
description: The work-class ROV at a wellhead in 80 m of water, on its tether, in a half-knot current
ocean:
  depth_m: 80
  current_m_s: [0.15, 0.2, 0]     # east, north, up
  water_type: II
  daylight_lux: 8000
site: subsea-well
vehicles:
  - name: rov
    model: work-class
    position_m: [-11, 0, -77]
    rpy_deg: [0, 0, 0]            # facing east, towards the valve panel
    autopilots: [heading, depth]
    tether:                       # estimates, typical of a work-class tether
      top_m: [-45, -25, -50]
      attachment_m: [-0.06, 0, 0.98]
      attachment_direction: [0, 0, 1]
      winch: {paid_out_m: 75, max_rate_m_s: 0.8, max_tension_n: 9000}
      segments: 240               # of which 200 are out at the start
      sections:
        - length_m: 90
          diameter_m: 0.035
          mass_kg_m: 0.9          # slightly buoyant, to keep it off the structures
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
demo:                             # close in, reach for the panel, stow, and fly round the frame
  steps:
    - {duration_s: 8, surge: 0.14, sway: -0.03, heave: -0.1}
    - {duration_s: 1.7, surge: -0.4, sway: -0.03}
    - duration_s: 3
      surge: -0.03
      sway: -0.03
      joints: {right_shoulder: -0.5, right_elbow: 0.8, right_wrist_pitch: -0.3, left_boom: 0.8, left_shoulder: -0.3}
    - duration_s: 2.5
      surge: -0.03
      sway: -0.03
      joints: {right_gripper: 1, right_wrist_roll: 0.5, left_gripper: 1, left_azimuth: 0.3}
    - {duration_s: 3.8, surge: -0.13, sway: -0.1, press: [stow]}
    - {duration_s: 3, sway: -0.4, yaw: 0.15, heave: 0.2}
    - {duration_s: 13, surge: 0.08, sway: -0.4, yaw: 0.24, heave: 0.1}
