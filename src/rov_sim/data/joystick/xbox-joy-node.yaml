# The same controls as `gamepad`, in the order that joy_node gives a wired Xbox pad on Linux.
# Axes: 0 and 1 left stick, 2 left trigger, 3 and 4 right stick, 5 right trigger, 6 and 7 pad.
schema_version: 1
kind: joystick
description: A wired Xbox pad through ROS's joy_node
fly:
  surge: {axis: 1}
  sway: {axis: 0}
  yaw: {axis: 3}
  heave: {triggers: [5, 2]}
  pitch: {axis: 4}
  roll: {buttons: [5, 4]}
joints:
  - {axis: 0}
  - {axis: 1}
  - {axis: 4}
  - {axis: 7}
  - {axis: 3}
  - {buttons: [5, 4]}
gripper: {triggers: [2, 5]}
winch: {axis: 7}
actions:
  auto_depth: 0                   # A
  stow: 1                         # B
  auto_heading: 2                 # X
  next_mode: 3                    # Y
  auto_attitude: 6                # Back
  arm: 7                          # Start
  latch: 8                        # Guide
  gain_down: 9                    # left stick click
  gain_up: 10                     # right stick click
