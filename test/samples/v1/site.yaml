schema_version: 1
kind: site
description: A subsea tree in its guard frame, with its flowline and a manifold
structures:
  - {name: wellhead, wellhead_m: {width: 5, height: 4.5}}
  - name: flowline
    color: [0.3, 0.32, 0.33]
    pipe_m: {radius: 0.17, points: [[1.5, 0, 0.4], [4, 0, 0.2], [9, 3, 0.17], [22, 6, 0.17]]}
  - {name: manifold, position_m: [24, 6.5, 1], rpy_deg: [0, 0, 13], box_m: [4, 3, 2], color: [0.9, 0.7, 0.1]}
  - name: export line
    color: [0.3, 0.32, 0.33]
    pipe_m: {radius: 0.25, points: [[26, 7, 0.25], [60, 20, 0.25]]}
  - {name: mattress, position_m: [13, 3.9, 0.2], rpy_deg: [0, 0, 13], box_m: [2.5, 4, 0.4], color: [0.45, 0.45, 0.43]}
