schema_version: 1
kind: exercise
title: Hot stab
description: Draw a hot stab from its parking place, and seat it in a live receptacle
briefing: >-
  Hold on to the grab bar with the left arm, and keep hold while the stab is in your grip. With the right
  arm, grip the orange handle of the hot stab, which is parked in the right-hand receptacle, and draw it
  straight out. Seat it fully in the left-hand one, and let go. Cartesian mode helps. Do not drop it or
  force it.
scenario: training-ground
structures:
  - {name: panel, position_m: [6.3, 0, 2.4], box_m: [0.2, 2.6, 1.6], color: [0.93, 0.93, 0.9]}
  - {name: panel stand, position_m: [6.9, 0, 1.5], box_m: [1, 1.6, 3], color: [0.16, 0.33, 0.55]}
  - name: grab bar
    color: [0.95, 0.42, 0.08]
    pipe_m: {radius: 0.018, points: [[6.2, 0.6, 1.9], [5.2, 0.6, 1.9], [5.2, 0.6, 3], [6.2, 0.6, 3]]}
  - {name: parking place, position_m: [5.97, -0.75, 2.55], receptacle_m: {bore: 0.058}}
  - {name: receptacle, position_m: [5.97, -0.3, 2.55], receptacle_m: {bore: 0.058}, color: [0.2, 0.7, 0.3]}
objects:
  - {name: stab, prop: stab, position_m: [5.97, -0.75, -57.454]}
time_limit_s: 900
objectives:
  - {type: reach, name: Approach the panel, position_m: [2.2, 0, -57], radius_m: 2, within_s: 120, points: 5}
  - {type: grasp, name: Hold the grab bar, object: grab bar, arm: left, for_s: 2}
  - {type: grasp, name: Grip the stab, object: stab, arm: right, for_s: 0.5}
  - {type: place, name: Seat it and let go, object: stab, position_m: [5.97, -0.3, -57.45], radius_m: 0.025,
     pointing: [1, 0, 0], for_s: 1, points: 25}
limits:
  - name: Worked without holding on
    when: [{quantity: held, of: stab, above: 0}, {quantity: held, of: grab bar, below: 1}]
    penalty: 20
  - {name: Dropped the stab, when: {quantity: depth_m, of: stab, above: 59}, fail: true}
  - {name: Forced the stab, when: {quantity: grip_load_n, of: stab, above: 1500}, penalty: 8}
  - {name: Bumped into something, when: {quantity: impact_m_s, above: 0.1}, penalty: 5}
  - {name: Hard impact, when: {quantity: impact_m_s, above: 0.5}, fail: true}
  - {name: Parted the tether, when: {quantity: parted, above: 0}, fail: true}
demo:
  - {fly_to_m: [2.05, 0, -57], arm: left, grip: open, tilt_deg: -25, within_m: 0.05}
  - {fly_to_m: [2.42, 0, -57], speed_m_s: 0.15, within_m: 0.03}
  - {arm: left, reach_m: [5.2, 0.6, -57.45], pointing: [1, 0, 0]}
  - {arm: left, grip: close}
  - {relax: true, arm: right, grip: open, reach_m: [-0.2, 0, 0], of: stab, pointing: [1, 0, 0], speed_m_s: 0.25}
  - {arm: right, reach_m: [-0.03, 0, 0], of: stab, pointing: [1, 0, 0], within_m: 0.003}
  - {arm: right, grip: close}
  - {arm: right, reach_m: [5.66, -0.75, -57.45], pointing: [1, 0, 0], speed_m_s: 0.08}
  - {arm: right, reach_m: [5.68, -0.3, -57.45], pointing: [1, 0, 0], within_m: 0.003}
  - {arm: right, reach_m: [5.967, -0.3, -57.45], pointing: [1, 0, 0], speed_m_s: 0.06, within_m: 0.006}
  - {arm: right, grip: open}
