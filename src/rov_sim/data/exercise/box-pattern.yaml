schema_version: 1
kind: exercise
title: Box pattern
description: Fly a 6 m square within 0.5 m, and end with no turns in the tether
briefing: >-
  Four posts stand outside the corners of a 6 m square. Go to the first corner, 2 m ahead, and fly the
  square anticlockwise at 57 m deep: east, north, west, south. You may turn at the corners or crab along,
  but end with no turn in the tether: zeroing the counter takes none out.
scenario: training-ground
structures:
  - {name: south-west post, position_m: [0.5, -1.5, 0.6], <<: &post {cylinder_m: {radius: 0.1, length: 1.2}, color: [0.95, 0.42, 0.08]}}
  - {name: south-east post, position_m: [9.5, -1.5, 0.6], <<: *post}
  - {name: north-east post, position_m: [9.5, 7.5, 0.6], <<: *post}
  - {name: north-west post, position_m: [0.5, 7.5, 0.6], <<: *post}
time_limit_s: 600
objectives:
  - {type: reach, name: Go to the first corner, position_m: [2, 0, -57], within_s: 120, points: 5}
  - type: follow
    name: Fly the square
    path_m: [[2, 0, -57], [8, 0, -57], [8, 6, -57], [2, 6, -57], [2, 0, -57]]
    points: 35
  - {type: meet, name: Take out the turns, provided: {quantity: turns, below: 0.1}, for_s: 2}
limits:
  - {name: Bumped into something, when: {quantity: impact_m_s, above: 0.1}, penalty: 5}
  - {name: Hard impact, when: {quantity: impact_m_s, above: 0.5}, fail: true}
  - {name: Parted the tether, when: {quantity: parted, above: 0}, fail: true}
demo:
  - {fly_to_m: [2, 0, -57]}
  - {fly_to_m: [8, 0, -57], within_m: 0.2}
  - {fly_to_m: [8, 6, -57], heading_deg: 0, within_m: 0.2}
  - {fly_to_m: [2, 6, -57], heading_deg: 270, within_m: 0.2}
  - {fly_to_m: [2, 0, -57], heading_deg: 10, within_m: 0.2}
  - {heading_deg: 90}
