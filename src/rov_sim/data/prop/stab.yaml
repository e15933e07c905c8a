# Added mass and drag are estimates.
schema_version: 1
kind: prop
description: A hot stab, 50 mm across, that points along its +x. Seated, its origin is at the receptacle's mouth
handle_m: [-0.27, 0, 0]
model:
  parts:
    - {name: nose, cylinder_m: {radius: 0.021, length: 0.02}, position_m: [0.175, 0, 0], rpy_deg: [0, 90, 0],
       density_kg_m3: 8000, color: [0.8, 0.65, 0.3]}
    - {name: barrel, cylinder_m: {radius: 0.025, length: 0.33}, rpy_deg: [0, 90, 0], density_kg_m3: 8000}
    - {name: handle, box_m: [0.14, 0.025, 0.08], position_m: [-0.235, 0, 0], density_kg_m3: 2700, color: [0.95, 0.42, 0.08]}
  added_mass: [0.2, 1.3, 0.9, 0.001, 0.04, 0.04]
  quadratic_drag: [2, 15, 11, 0.01, 0.1, 0.1]
