# Added mass and drag are estimates.
schema_version: 1
kind: prop
description: An ROV hook on a long shank. Its origin is the seat of its throat, which is 0.1 m wide and opens downwards
handle_m: [-0.065, 0, -0.36]
model:
  parts:
    - {name: crown, box_m: [0.16, 0.03, 0.03], position_m: [0, 0, 0.015], <<: &steel {density_kg_m3: 7850, color: [0.95, 0.8, 0.1]}}
    - {name: bill, box_m: [0.03, 0.03, 0.12], position_m: [0.065, 0, -0.06], <<: *steel}
    - {name: shank, box_m: [0.03, 0.03, 0.45], position_m: [-0.065, 0, -0.225], <<: *steel}
  added_mass: [0.6, 0.7, 0.2, 0.04, 0.04, 0.002]
  quadratic_drag: [14, 22, 5, 0.2, 0.2, 0.01]
