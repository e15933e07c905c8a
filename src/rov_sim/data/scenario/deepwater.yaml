# The lines' figures are estimates, typical of a work-class system.
schema_version: 1
kind: scenario
description: The whole chain in 1,200 m. A heaving ship, its umbilical, a TMS, and the ROV latched under it
ocean:
  depth_m: 1200
  current_m_s: [0.1, 0.12, 0]
site: subsea-well
usbl_head_m: [-30, -18, -6]
vehicles:
  - name: rov
    model: work-class
    position_m: [-22.94, -8, -1177.1]
    autopilots: [heading]
    tether:
      top_on: tms
      top_m: [0, 0, 0.3]            # the drum, inside the TMS
      attachment_m: [-0.06, 0, 0.98]
      attachment_direction: [0, 0, 1]
      segments: 200
      sections:
        - length_m: 120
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
      winch: {paid_out_m: 1.45, max_rate_m_s: 0.8, max_tension_n: 6000}
      dock: {position_m: [0.06, 0, -2.1], latched: true}
  - name: tms
    model: tms
    position_m: [-23, -8, -1175]
    tether:                         # the armoured umbilical
      top_m: [-33.5, -20.6, 6]      # the ship's sheave
      top_motion: {amplitude_m: [0, 0, 0.5], period_s: 9, ramp_s: 9}
      attachment_m: [0, 0, 1.05]
      segments: 100
      sections:
        - length_m: 1300
          diameter_m: 0.038
          mass_kg_m: 4.6
          axial_stiffness_n: 6e7
          bending_stiffness_n_m2: 300
          torsional_stiffness_n_m2: 2000
          normal_drag: 1.2
          tangential_drag: 0.02
          normal_added_mass: 1.0
          working_load_n: 1.8e5
          breaking_load_n: 6e5
      winch: {paid_out_m: 1179.4, max_rate_m_s: 1.0}
demo:                               # unlatch, dive clear while paying out, and head for the wellhead
  steps:
    - {duration_s: 4}
    - {duration_s: 2, winch: 1}
    - {duration_s: 10, heave: -0.3, winch: 1, press: [latch]}
    - {duration_s: 16, surge: 0.1, heave: -0.22, winch: 1}
    - {duration_s: 8, surge: 0.1, winch: 0.5, press: [auto_depth]}
