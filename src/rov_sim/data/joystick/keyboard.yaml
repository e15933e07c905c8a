schema_version: 1
kind: joystick
description: The viewer's keys. The left hand flies while the right moves an arm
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
actions:
  latch: C
  zero_turns: Digit0
  auto_heading: Digit1
  auto_depth: Digit2
  auto_attitude: Digit3
  next_mode: Tab
  stow: Backspace
  arm: Space
  gain_down: Minus
  gain_up: Equal
