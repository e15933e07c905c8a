# Every figure is an estimate, typical of a top-hat unit for a work-class vehicle.
schema_version: 1
kind: vehicle
name: tms
description: A 2,600 kg top-hat tether management system, to hang on an umbilical
look: tms
size_m: [1.9, 1.9, 2.0]
color: [0.95, 0.42, 0.08]
mass_kg: 2600
inertia_kg_m2: [1500, 1500, 1200]
center_of_gravity_m: [0, 0, -0.2]
volume_m3: 0.8
added_mass: [1800, 1800, 1500, 400, 400, 200]
linear_drag: [40, 40, 40, 300, 300, 300]
quadratic_drag: [1600, 1600, 1300, 800, 800, 400]
sensors:                          # looking down at the vehicle as it comes in to dock
  - {name: dock, type: camera, position_m: [-1.1, -1.1, -0.3], rpy_deg: [0, 62, 45], horizontal_fov_deg: 95, noise: 0.01}
lamps:
  - {name: dock, position_m: [-1.1, 0.9, -0.3], rpy_deg: [0, 62, -40], lumens: 6000, beam_deg: 100}
