# Added mass is that of a cube, 0.65 of what it displaces. Drag is an estimate.
schema_version: 1
kind: prop
description: A 50 kg steel load, 43.5 kg in sea water, with a lifting bar on top. It stands on its origin
handle_m: [0, 0, 0.42]
model:
  parts:
    - {name: block, box_m: [0.22, 0.22, 0.12], position_m: [0, 0, 0.06], mass_kg: 46, color: [0.95, 0.42, 0.08]}
    - {name: bar, box_m: [0.04, 0.03, 0.36], position_m: [0, 0, 0.3], mass_kg: 3.2, color: [0.95, 0.8, 0.1]}
    - {name: cap, box_m: [0.06, 0.1, 0.02], position_m: [0, 0, 0.49], mass_kg: 0.8, color: [0.95, 0.8, 0.1]}
  added_mass: [3.5, 3.7, 6, 0.08, 0.08, 0.02]
  quadratic_drag: [24, 26, 30, 0.4, 0.4, 0.05]
