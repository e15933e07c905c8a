schema_version: 1
kind: prop
description: A quarter-turn valve with a lever that starts upright. Its panel is 0.2 m along its +x
valve: {axis: [1, 0, 0], range_deg: [0, 90], torque_n_m: 80}
model:
  parts:
    - {name: lever, box_m: [0.06, 0.025, 0.3], position_m: [0, 0, 0.07], density_kg_m3: 7850, color: [0.85, 0.12, 0.1]}
    - {name: stem, cylinder_m: {radius: 0.012, length: 0.1}, position_m: [0.08, 0, 0], rpy_deg: [0, 90, 0], density_kg_m3: 7850}
    - {name: bonnet, cylinder_m: {radius: 0.09, length: 0.07}, position_m: [0.165, 0, 0], rpy_deg: [0, 90, 0], density_kg_m3: 7850}
  added_mass: [2, 1.3, 0.8, 0.01, 0.05, 0.03]   # estimates
  quadratic_drag: [10, 15, 2, 0.1, 0.1, 0.01]
