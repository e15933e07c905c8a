schema_version: 1
kind: exercise
title: Valve operation
description: Hold on with the grabber, and turn a lever valve a quarter turn
briefing: >-
  The panel is 6 m ahead. Close in, and take hold of the orange grab bar with the left arm. Keep hold. Grip the
  red lever over its stem with the right arm, turn it 90 degrees clockwise with the wrist, and let go.
  It takes 80 N m. Ease off as soon as it meets its stop: the stem bears over 150 N m only for a moment.
scenario: training-ground
structures:
  - {name: panel, position_m: [6.3, 0, 2.4], box_m: [0.2, 2.6, 1.6], color: [0.93, 0.93, 0.9]}
  - {name: panel stand, position_m: [6.9, 0, 1.5], box_m: [1, 1.6, 3], color: [0.16, 0.33, 0.55]}
  - name: grab bar
    color: [0.95, 0.42, 0.08]
    pipe_m: {radius: 0.018, points: [[6.2, 0.6, 1.9], [5.45, 0.6, 1.9], [5.45, 0.6, 3], [6.2, 0.6, 3]]}
objects:
  - {name: valve, prop: lever-valve, position_m: [6, -0.6, -57.45]}
time_limit_s: 900
objectives:
  - {type: reach, name: Approach the panel, position_m: [2.5, 0, -57], radius_m: 2, within_s: 120, points: 5}
  - {type: grasp, name: Hold the grab bar, object: grab bar, arm: left, for_s: 2}
  - {type: grasp, name: Grip the lever, object: valve, arm: right, for_s: 0.5}
  - {type: turn, name: Turn it 90 degrees, object: valve, to_deg: 90, points: 20,
     provided: {quantity: held, of: valve, above: 0}}
  - type: meet
    name: Let go, and leave it open
    provided: [{quantity: held, of: valve, below: 1}, {quantity: valve_deg, of: valve, above: 85}]
    for_s: 1
    points: 5
limits:
  - name: Turned it without holding on
    when: [{quantity: valve_deg, of: valve, above: 10, below: 80}, {quantity: held, of: grab bar, below: 1}]
    penalty: 20
  - {name: Overtorqued the stem, when: {quantity: valve_torque_n_m, of: valve, above: 150}, for_s: 0.5, penalty: 20}
  - {name: Bumped into something, when: {quantity: impact_m_s, above: 0.1}, penalty: 5}
  - {name: Hard impact, when: {quantity: impact_m_s, above: 0.5}, fail: true}
  - {name: Parted the tether, when: {quantity: parted, above: 0}, fail: true}
demo:
  - {fly_to_m: [2.3, 0, -57], arm: left, grip: open, tilt_deg: -25, within_m: 0.05}
  - {fly_to_m: [2.67, 0, -57], speed_m_s: 0.15, within_m: 0.03}
  - {arm: left, reach_m: [5.45, 0.6, -57.45], pointing: [1, 0, 0]}
  - {arm: left, grip: close}
  - {relax: true, arm: right, grip: open, reach_m: [-0.22, 0, 0], of: valve, pointing: [1, 0, 0], speed_m_s: 0.25}
  - {arm: right, reach_m: [-0.03, 0, 0], of: valve, pointing: [1, 0, 0], within_m: 0.004}
  - {arm: right, grip: close}
  - {arm: right, turn_deg: 88, of: valve}
  - {arm: right, grip: open}
