# For `rov-sim batch`: in what current can the work-class ROV keep its station by the post?
schema_version: 1
kind: campaign
description: Holding within 0.5 m for 20 s, by the current's speed and direction
scenario: station-keeping
pilot: demo
sweep:
  current_speed_m_s: [0.4, 0.8, 1.2, 1.6]
  current_towards_deg: {range: [0, 315], count: 8}
  objectives[1].for_s: [20]
  time_limit_s: [60]
draw:
  vehicle.model.quadratic_drag: {uniform: [0.8, 1.2], as_factor: true}
repeats: 2
