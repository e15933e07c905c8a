# Much the same controls as `gamepad`, in the order that joy_node gives a wired Xbox pad on Linux.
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
pan: {axis: 3, shifted: true}
tilt: {axis: 4, shifted: true}
lamps: {axis: 7, shifted: true}
actions:
  auto_depth: 0                   # A
  stow: 1                         # B
  auto_heading: 2                 # X
  next_mode: 3                    # Y
  arm: 7                          # Start
  latch: 8                        # Guide
  gain_down: 9                    # left stick click
  gain_up: 10                     # right stick click
shift: 6                          # Back
shifted_actions:
  auto_altitude: 0
  freeze: 1
  auto_station: 2
  cartesian: 3
  auto_attitude: 7
  zero_turns: 8
  step_port: 4                    # bumpers
  step_starboard: 5
  step_astern: 9
  step_ahead: 10
