# For `rov-sim batch`: in what current can the work-class ROV keep its station by the post?
schema_version: 1
kind: campaign
description: Holding within 0.5 m for 10 s, by the current's speed and direction
scenario: station-keeping
pilot: demo
sweep:
  current_speed_m_s: [1.0, 1.4, 1.8]
  current_towards_deg: {range: [0, 315], count: 8}
  objectives[1].for_s: [10]
  time_limit_s: [30]
draw:
  vehicle.model.quadratic_drag: {uniform: [0.8, 1.2], as_factor: true}
repeats: 2
