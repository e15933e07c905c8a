schema_version: 1
kind: joystick
description: The keys of the console and the viewer. The left hand flies while the right moves an arm
modal: false
fly:
  surge: {buttons: [W, S]}
  sway: {buttons: [A, D]}
  yaw: {buttons: [Q, E]}
  heave: {buttons: [R, F]}
joints:
  - {buttons: [Left, Right]}
  - {buttons: [Up, Down]}
  - {buttons: [Y, H]}
  - {buttons: [U, J]}
  - {buttons: [I, K]}
  - {buttons: [O, L]}
gripper: {buttons: [N, M]}
winch: {buttons: [Z, X]}
pan: {buttons: [V, B]}
tilt: {buttons: [T, G]}
lamps: {buttons: [Period, Comma]}
actions:
  latch: C
  zero_turns: Digit0
  auto_heading: Digit1
  auto_depth: Digit2
  auto_attitude: Digit3
  auto_altitude: Digit4
  auto_station: Digit5
  step_port: Digit6
  step_astern: Digit7
  step_ahead: Digit8
  step_starboard: Digit9
  cartesian: Enter
  freeze: P
  next_mode: Tab
  stow: Backspace
  arm: Space
  gain_down: Minus
  gain_up: Equal
