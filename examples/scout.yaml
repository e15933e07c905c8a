# A small vehicle built from a CAD assembly. docs/tutorial.md goes through it.
schema_version: 1
kind: vehicle
name: scout
parts:
  - {name: frame, mesh: {file: scout.step, only: [frame*]}, density_kg_m3: 950}
  - {name: foam, mesh: {file: scout.step, only: [foam*]}, density_kg_m3: 200}
  - {name: housing, mesh: {file: scout.step, only: [housing]}, mass_kg: 2.4}
  - {name: motors, mass_kg: 1.8, volume_m3: 0.0008, position_m: [0, 0, 0]}
  - {name: lead, mass_kg: 1.3, density_kg_m3: 11340, position_m: [0, 0, -0.11]}
added_mass: from_geometry
quadratic_drag: from_geometry
each_thruster: {max_forward_n: 10, max_reverse_n: 8, lag_s: 0.05}
thrusters:
  - {name: front_port, position_m: [0.16, 0.1, 0.01], direction: [1, -1, 0]}
  - {name: front_starboard, position_m: [0.16, -0.1, 0.01], direction: [1, 1, 0]}
  - {name: aft_port, position_m: [-0.16, 0.1, 0.01], direction: [1, 1, 0]}
  - {name: aft_starboard, position_m: [-0.16, -0.1, 0.01], direction: [1, -1, 0]}
  - {name: vertical_front_port, position_m: [0.15, 0.2, 0.05], direction: [0, 0, 1]}
  - {name: vertical_front_starboard, position_m: [0.15, -0.2, 0.05], direction: [0, 0, 1]}
  - {name: vertical_aft_port, position_m: [-0.15, 0.2, 0.05], direction: [0, 0, 1]}
  - {name: vertical_aft_starboard, position_m: [-0.15, -0.2, 0.05], direction: [0, 0, 1]}
