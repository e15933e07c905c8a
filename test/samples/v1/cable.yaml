# A cable on its own. It starts at rest, in equilibrium with its current.
# MoorDyn 2.7.2 at 0.286 ms gives peaks of 942 N at the start and 1041 N at the end.
schema_version: 1
kind: cable
duration_s: 60
step_s: 0.01
ocean: {depth_m: 300}
segments: 200
sections:
  - length_m: 200
    diameter_m: 0.035
    mass_kg_m: 1.1            # in air
    axial_stiffness_n: 5e6
    bending_stiffness_n_m2: 20
    normal_drag: 1.2          # on diameter x length
    tangential_drag: 0.02     # on the surface, pi x diameter x length
    normal_added_mass: 1.0
start:
  position_m: [0, 0, -50]
end:
  position_m: [150, 0, -80]
  # amplitude x sin(2 pi t / period), eased in over ramp_s by 3s^2 - 2s^3; or a CSV of time and position
  motion: {amplitude_m: [5, 0, 0], period_s: 20, ramp_s: 5}
