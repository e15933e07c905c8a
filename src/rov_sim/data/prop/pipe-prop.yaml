# Added mass and drag are estimates.
schema_version: 1
kind: prop
description: A pool prop of half-inch PVC pipe, a post on a weighted cross, 0.13 kg in water. It stands on its origin
handle_m: [0, 0, 0.33]
model:
  parts:
    - {name: foot, box_m: [0.24, 0.021, 0.021], position_m: [0, 0, 0.0105], <<: &sand {density_kg_m3: 1620, color: [0.95, 0.95, 0.92]}}
    - {name: left foot, box_m: [0.021, 0.1, 0.021], position_m: [0, 0.0605, 0.0105], <<: *sand}
    - {name: right foot, box_m: [0.021, 0.1, 0.021], position_m: [0, -0.0605, 0.0105], <<: *sand}
    - {name: post, cylinder_m: {radius: 0.0105, length: 0.42}, position_m: [0, 0, 0.231], density_kg_m3: 1000, color: [0.85, 0.15, 0.12]}
  added_mass: [0.25, 0.25, 0.2, 0.01, 0.01, 0.001]
  quadratic_drag: [8, 8, 6, 0.1, 0.1, 0.01]
