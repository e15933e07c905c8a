schema_version: 1
kind: pilot
description: A gentle try of surge, heave and yaw; the demo of a scenario that has none of its own
steps:
  - {duration_s: 5, surge: 0.2}
  - {duration_s: 3, heave: 0.2}
  - {duration_s: 3, heave: -0.2}
  - {duration_s: 3, yaw: 0.1}
  - {duration_s: 3, yaw: -0.1}
  - {duration_s: 3, surge: -0.2}
