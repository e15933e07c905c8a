schema_version: 1
kind: site
description: A tiled floor with two pipe gates and a marker buoy
floor: tiles
structures:
  - name: first gate
    position_m: [2.5, 0, 0]
    color: [0.95, 0.45, 0.1]
    pipe_m: &gate {radius: 0.03, points: [[0, -0.9, 0], [0, -0.9, 1.8], [0, 0.9, 1.8], [0, 0.9, 0]]}
  - {name: second gate, position_m: [5.5, 1.5, 0], rpy_deg: [0, 0, 40], color: [0.95, 0.85, 0.2], pipe_m: *gate}
  - {name: buoy, position_m: [5, -2, 1.3], sphere_m: {radius: 0.15}, color: [0.85, 0.15, 0.12]}
  - {name: buoy line, position_m: [5, -2, 0.6], cylinder_m: {radius: 0.008, length: 1.2}, color: [0.9, 0.9, 0.9]}
