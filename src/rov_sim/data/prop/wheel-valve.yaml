schema_version: 1
kind: prop
description: A handwheel of 0.4 m that turns twice, with a paddle on its hub. Its panel is 0.25 m along its +x
valve: {axis: [1, 0, 0], range_deg: [0, 720], torque_n_m: 40}
model:
  parts:
    - {name: paddle, box_m: [0.12, 0.025, 0.12], position_m: [0.03, 0, 0], density_kg_m3: 7850, color: [0.95, 0.8, 0.1]}
    - {name: stem, cylinder_m: {radius: 0.06, length: 0.12}, position_m: [0.19, 0, 0], rpy_deg: [0, 90, 0], density_kg_m3: 7850}
    - {name: upright spoke, position_m: [0.12, 0, 0], <<: &spoke {box_m: [0.02, 0.025, 0.355], density_kg_m3: 7850}}
    - {name: level spoke, position_m: [0.1, 0, 0], rpy_deg: [90, 0, 0], <<: *spoke}
    - {name: rim 1, position_m: [0.12, 0, 0.19], rpy_deg: [0, 0, 0], <<: &rim {box_m: [0.03, 0.15, 0.025], density_kg_m3: 7850, color: [0.85, 0.12, 0.1]}}
    - {name: rim 2, position_m: [0.12, -0.134, 0.134], rpy_deg: [45, 0, 0], <<: *rim}
    - {name: rim 3, position_m: [0.12, -0.19, 0], rpy_deg: [90, 0, 0], <<: *rim}
    - {name: rim 4, position_m: [0.12, -0.134, -0.134], rpy_deg: [135, 0, 0], <<: *rim}
    - {name: rim 5, position_m: [0.12, 0, -0.19], rpy_deg: [180, 0, 0], <<: *rim}
    - {name: rim 6, position_m: [0.12, 0.134, -0.134], rpy_deg: [225, 0, 0], <<: *rim}
    - {name: rim 7, position_m: [0.12, 0.19, 0], rpy_deg: [270, 0, 0], <<: *rim}
    - {name: rim 8, position_m: [0.12, 0.134, 0.134], rpy_deg: [315, 0, 0], <<: *rim}
  added_mass: [2, 3, 2, 0.01, 0.06, 0.06]       # estimates
  quadratic_drag: [25, 10, 10, 0.1, 0.1, 0.1]
