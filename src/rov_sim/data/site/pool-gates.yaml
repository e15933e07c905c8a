schema_version: 1
kind: site
description: A tiled pool, 25 by 15 m and 4 m deep, with gates and props built from pipe
floor: tiles
structures:
  - {name: walls, position_m: [2, 0, 0], walls_m: [25, 15, 4.3]}
  - name: first gate
    position_m: [2.5, 0, 0]
    color: [0.95, 0.45, 0.1]
    pipe_m: &gate {radius: 0.03, points: [[0, -0.9, 0], [0, -0.9, 1.8], [0, 0.9, 1.8], [0, 0.9, 0]]}
  - {name: second gate, position_m: [5.5, 1.5, 0], rpy_deg: [0, 0, 40], color: [0.95, 0.85, 0.2], pipe_m: *gate}
  - {name: buoy, position_m: [5, -2, 1.3], sphere_m: {radius: 0.15}, color: [0.85, 0.15, 0.12]}
  - {name: buoy line, position_m: [5, -2, 0.6], cylinder_m: {radius: 0.008, length: 1.2}, color: [0.9, 0.9, 0.9]}
  - name: cube                    # one run of pipe that goes over three edges twice
    position_m: [1, 2.4, 0.025]
    color: [0.95, 0.95, 0.92]
    pipe_m:
      radius: 0.025
      points: [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0], [0, 0, 0], [0, 0, 1], [1, 0, 1], [1, 0, 0], [1, 0, 1],
               [1, 1, 1], [1, 1, 0], [1, 1, 1], [0, 1, 1], [0, 1, 0], [0, 1, 1], [0, 0, 1]]
  - name: hoop
    position_m: [9, 0, 0]
    color: [0.2, 0.75, 0.3]
    pipe_m:
      radius: 0.025
      points: [[0, 0, 0], [0, 0, 1], [0, 0.25, 1], [0, 0.6, 1.35], [0, 0.6, 1.85], [0, 0.25, 2.2], [0, -0.25, 2.2],
               [0, -0.6, 1.85], [0, -0.6, 1.35], [0, -0.25, 1], [0, 0, 1]]
  - name: pipeline                # to follow with the camera
    position_m: [0, -3.2, 0.04]
    color: [0.85, 0.15, 0.12]
    pipe_m: {radius: 0.04, points: [[0, 0, 0], [3, 0, 0], [4, -0.8, 0], [8, -0.8, 0], [9.5, 0.7, 0], [9.5, 0.7, 0.6]]}
  - {name: marker, position_m: [6.5, -0.6, 0.9], marker_m: {side: 0.4, aruco_id: 7}}
  - {name: marker post, position_m: [6.55, -0.6, 0.45], cylinder_m: {radius: 0.02, length: 0.9}, color: [0.9, 0.9, 0.9]}
