schema_version: 1
kind: exercise
title: Load to basket
description: Lift a 50 kg weight, carry it 8 m, and set it down in a basket
briefing: >-
  An orange clump weight stands 6 m ahead. Grip its yellow bar with the right arm, lift it, and carry it
  to the basket 8 m north of it. The load will pull the bow down and make you heavy. Set it down gently
  inside, and let go; thrust near the seabed raises silt.
  A load that is dropped fails the exercise.
scenario: training-ground
structures:
  - {name: basket, position_m: [6, 8, 0], basket_m: [1.4, 1.4, 0.25]}
objects:
  - {name: load, prop: clump-weight, position_m: [6, -0.6, -60]}
time_limit_s: 900
objectives:
  - {type: reach, name: Approach the load, position_m: [3, 0, -58.5], radius_m: 2.5, height_m: 2, within_s: 120, points: 5}
  - {type: grasp, name: Grip the bar, object: load, arm: right, for_s: 1}
  - {type: meet, name: Lift it, provided: {quantity: altitude_m, of: load, above: 0.5}}
  - {type: place, name: Set it down in the basket, object: load, position_m: [6, 8, -59.94], radius_m: 0.85, height_m: 0.2,
     for_s: 1, points: 25}
limits:
  - {name: Dropped the load, when: {quantity: impact_m_s, of: load, above: 1}, fail: true}
  - {name: Bumped into something, when: {quantity: impact_m_s, above: 0.1}, penalty: 5}
  - {name: Hard impact, when: {quantity: impact_m_s, above: 0.5}, fail: true}
  - {name: Parted the tether, when: {quantity: parted, above: 0}, fail: true}
demo:
  - {fly_to_m: [2.75, 0, -58.65], arm: right, grip: open, tilt_deg: -40, within_m: 0.06}
  - {reach_m: [-0.22, 0, 0], of: load, pointing: [1, 0, 0], speed_m_s: 0.3, within_m: 0.02}
  - {reach_m: [-0.03, 0, 0], of: load, pointing: [1, 0, 0]}
  - {grip: close}
  - {fly_to_m: [2.75, 0, -57.6], speed_m_s: 0.25, within_m: 0.2}
  - {fly_to_m: [2.75, 8.6, -57.6], within_m: 0.15}
  - {fly_to_m: [2.75, 8.6, -58.35], speed_m_s: 0.25}
  - {reach_m: [6, 8, -59.935], pointing: [1, 0, 0], speed_m_s: 0.1}
  - {grip: open}
