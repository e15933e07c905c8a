schema_version: 1
kind: exercise
title: Jacket inspection
description: Look at three sides of a jacket's legs, and come back with no wrap in the tether
briefing: >-
  Three white anodes, 54 m deep, need a look, in any order: on the outside of the south-west, south-east and
  north-east legs. The last tempts you to carry on round the jacket. Do not: leave by the way that you went
  in, and end where you started with the tether clear.
scenario: training-ground
ocean: {current_m_s: [0, -0.15, 0]}
vehicle: {position_m: [0, -5, -54], tether: {top_m: [10, -24, -42], winch: {paid_out_m: 29}}}
structures:
  - {name: jacket, position_m: [12, 0, 0], jacket_m: {width: 9, height: 26, bays: 3}}
  - {name: south-west anode, position_m: [7.55, -4.1, 6], <<: &anode {box_m: [0.25, 0.25, 1], color: [0.93, 0.93, 0.9]}}
  - {name: south-east anode, position_m: [16.1, -4.45, 6], <<: *anode}
  - {name: north-east anode, position_m: [16.45, 4.1, 6], <<: *anode}
time_limit_s: 900
objectives:
  - {type: look_at, name: See the south-west anode, position_m: [7.45, -4.1, -54], <<: &look {range_m: 5, for_s: 2}}
  - {type: look_at, name: See the south-east anode, position_m: [16.1, -4.55, -54], together: true, <<: *look}
  - {type: look_at, name: See the north-east anode, position_m: [16.55, 4.1, -54], together: true, <<: *look}
  - type: reach
    name: Return with the tether clear
    position_m: [0, -5, -54]
    radius_m: 3
    provided: [{quantity: wraps, below: 1}, {quantity: turns, below: 0.5}]
    for_s: 1
    points: 20
limits:
  - {name: Wrapped the tether round the jacket, when: {quantity: wraps, above: 0}, penalty: 20}
  - {name: Bumped into something, when: {quantity: impact_m_s, above: 0.1}, penalty: 5}
  - {name: Hard impact, when: {quantity: impact_m_s, above: 0.5}, fail: true}
  - {name: Parted the tether, when: {quantity: parted, above: 0}, fail: true}
demo:
  - {fly_to_m: [2.5, -5, -54], heading_deg: 80, tilt_deg: 0, until: See the south-west anode}
  - {fly_to_m: [7, -10, -54], heading_deg: 45, speed_m_s: 0.8, within_m: 1.5}
  - {fly_to_m: [16, -9.5, -54], heading_deg: 0, speed_m_s: 0.8, until: See the south-east anode}
  - {fly_to_m: [22, -7, -54], heading_deg: 330, speed_m_s: 0.8, within_m: 1.5, tether_out_m: 35}
  - {fly_to_m: [21.5, 1.5, -54], heading_deg: 300, speed_m_s: 0.8, until: See the north-east anode}
  - {fly_to_m: [21.5, -9, -54], heading_deg: 20, speed_m_s: 0.8, within_m: 1.5, tether_out_m: 29}
  - {fly_to_m: [5, -9.5, -54], heading_deg: 90, speed_m_s: 0.9, within_m: 1.5}
  - {fly_to_m: [0, -5, -54], speed_m_s: 0.8}
