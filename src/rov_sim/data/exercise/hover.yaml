schema_version: 1
kind: exercise
title: Manual hover
description: Hold depth and heading for a minute, with no autopilot
briefing: >-
  The autopilots are off, and must stay off. Dive to the mark, 3 m ahead at 56 m deep, and turn to
  north. Then hold that depth to 0.3 m and that heading to 5 degrees for 60 s. The vehicle is a little
  light, and the tether pulls: use small, steady pressures.
scenario: training-ground
vehicle: {position_m: [0, 0, -54], autopilots: []}
time_limit_s: 600
objectives:
  - {type: reach, name: Dive to the mark and face north, position_m: [3, 0, -56], radius_m: 1.5, height_m: 0.3,
     heading_deg: 0, within_s: 120}
  - {type: hold, name: Hover for 60 s, position_m: [3, 0, -56], radius_m: 2, height_m: 0.3, heading_deg: 0, for_s: 60,
     points: 40}
limits:
  - {name: Used an autopilot, when: {quantity: autopilots, above: 0}, for_s: 2, fail: true}
  - {name: Bumped into something, when: {quantity: impact_m_s, above: 0.1}, penalty: 5}
  - {name: Hard impact, when: {quantity: impact_m_s, above: 0.5}, fail: true}
  - {name: Parted the tether, when: {quantity: parted, above: 0}, fail: true}
demo:
  - {fly_to_m: [3, 0, -56], heading_deg: 0}
