# `bluerov2-heavy` after `rov-sim identify`, on runs 2, 4, 5, 9 and 11 of 12 January 2024 in the tank logs of the
# Ocean Systems Lab, Heriot-Watt University (github.com/oceansystemslab/Bluerov2_trajectory_dataset), in fresh water.
# The command, and its scores on runs 12 and 14, are in the manual's page on validation.
#
# The logs give the motion, but not the size of the forces: thrust, mass and drag could all be larger together.
# The drag includes that of their tether. Sensors, lamps and dry mass are as in `bluerov2-heavy`.
schema_version: 1
kind: vehicle
name: bluerov2-heavy-fitted
description: The BlueROV2 Heavy as it flew in a tank, fitted to logs of 23 minutes
frame: frd
size_m: [0.46, 0.58, 0.25]
color: [0.1, 0.45, 0.85]
mass_kg: 13.5
inertia_kg_m2: [0.26, 0.23, 0.37]
volume_m3: 0.01342787
center_of_buoyancy_m: [0.0003687, -0.00013507, -0.019287]
added_mass:
- [0.56817, 0.0, 0.0, 0.0, -0.73775, 0.0]
- [0.0, 4.569, 0.0, -0.58571, 0.0, -0.98651]
- [0.0, 0.0, 10.229, 0.0, 0.59348, 0.0]
- [0.0, -0.58571, 0.0, 2.3609, 0.0, 0.0]
- [-0.73775, 0.0, 0.59348, 0.0, 1.0996, 0.0]
- [0.0, -0.98651, 0.0, 0.0, 0.0, 0.24788]
linear_drag: [2.4292, 3.9707, 21.284, 6.8349, 3.6745, 0.62861]
quadratic_drag:
- [42.151, 0.0, 0.0, 0.0, 0.0, 0.0]
- [0.0, 49.646, 0.0, 0.0, 0.0, 0.0]
- [0.0, 0.0, 31.218, 0.0, 0.0, 0.0]
- [0.0, -1.7711, 0.0, 1.1755, 0.0, 0.0]
- [-0.0082788, 0.0, -0.16764, 0.0, 0.67232, 0.0]
- [0.0, -0.45588, 0.0, 0.0, 0.0, 0.53133]
thrusters:
- name: front_starboard
  address: 1
  position_m: [0.156, 0.111, 0.020577]
  direction: [-1.0, 1.0, 0.0]
  table: &t200
    pwm_us: [1100.0, 1200.0, 1300.0, 1400.0, 1472.0, 1528.0, 1600.0, 1700.0, 1800.0, 1900.0]
    thrust_n: [-9.963, -6.8445, -3.8028, -1.3751, 0.0, 0.0, 2.2325, 6.2064, 11.146, 16.598]
  inflow_loss_s_m: 0.19583
  lag_s: 0.065132
  torque_per_thrust_m: 0.01
- name: front_port
  address: 2
  position_m: [0.156, -0.111, 0.020577]
  direction: [-1.0, -1.0, 0.0]
  table: *t200
  inflow_loss_s_m: 0.19583
  lag_s: 0.065132
  torque_per_thrust_m: 0.01
  spin: left
- name: aft_starboard
  address: 3
  position_m: [-0.156, 0.111, 0.020577]
  direction: [1.0, 1.0, 0.0]
  table: *t200
  inflow_loss_s_m: 0.19583
  lag_s: 0.065132
  torque_per_thrust_m: 0.01
- name: aft_port
  address: 4
  position_m: [-0.156, -0.111, 0.020577]
  direction: [1.0, -1.0, 0.0]
  table: *t200
  inflow_loss_s_m: 0.19583
  lag_s: 0.065132
  torque_per_thrust_m: 0.01
  spin: left
- name: vertical_front_starboard
  address: 5
  position_m: [0.12, 0.218, 0.0]
  direction: [0.0, 0.0, 1.0]
  table: *t200
  inflow_loss_s_m: 0.19583
  lag_s: 0.065132
  torque_per_thrust_m: 0.01
- name: vertical_front_port
  address: 6
  position_m: [0.12, -0.218, 0.0]
  direction: [0.0, 0.0, 1.0]
  table: *t200
  inflow_loss_s_m: 0.19583
  lag_s: 0.065132
  torque_per_thrust_m: 0.01
  spin: left
- name: vertical_aft_starboard
  address: 7
  position_m: [-0.12, 0.218, 0.0]
  direction: [0.0, 0.0, 1.0]
  table: *t200
  inflow_loss_s_m: 0.19583
  lag_s: 0.065132
  torque_per_thrust_m: 0.01
  spin: left
- name: vertical_aft_port
  address: 8
  position_m: [-0.12, -0.218, 0.0]
  direction: [0.0, 0.0, 1.0]
  table: *t200
  inflow_loss_s_m: 0.19583
  lag_s: 0.065132
  torque_per_thrust_m: 0.01
sensors:
- name: imu
  type: imu
  rate_hz: 50
  position_m: [0.05, 0, 0]
  orientation: false
  accel_noise_m_s2: 0.028
  accel_bias_m_s2: 0.01
  accel_drift_m_s2: 0.005
  gyro_noise_rad_s: 0.0024
  gyro_bias_rad_s: 0.0002
  gyro_drift_rad_s: 0.0001
- {name: mag, type: magnetometer, rate_hz: 10, noise_t: 2e-07, bias_t: 5e-08, drift_t: 5e-08}
- name: pressure
  type: pressure
  rate_hz: 10
  latency_s: 0.02
  position_m: [-0.15, 0, 0]
  noise_pa: 28
  drift_pa: 30
- name: altimeter
  type: altimeter
  rate_hz: 5
  latency_s: 0.06
  position_m: [-0.1, 0, 0.05]
  beam_deg: 25
  min_range_m: 0.3
  noise_m: 0.015
- name: front
  type: camera
  rate_hz: 25
  position_m: [0.24, 0, -0.01]
  noise: 0.01
  white_balance: [2.2, 1, 0.85]
  pan_tilt:
    pan_deg: [-0.01, 0.01]
    tilt_deg: [-45, 45]
    rate_deg_s: 45
- name: sonar
  type: scanning_sonar
  position_m: [0.15, 0, -0.17]
  sweep_s: 5
  min_range_m: 0.5
  max_range_m: 15
  vertical_fov_deg: 25
  noise_m: 0.01
  speckle: 0.8
lamps:
- name: port
  position_m: [0.25, -0.21, -0.03]
  rpy_deg: [0, -8, 0]
  lumens: 1500
  beam_deg: 110
- name: starboard
  position_m: [0.25, 0.21, -0.03]
  rpy_deg: [0, -8, 0]
  lumens: 1500
  beam_deg: 110
handling: {turn_rate_deg_s: 60, climb_rate_m_s: 0.5}
hull_lift:
  position_m: [-0.1095, 0.0, 0.0]
  area_m2: 0.087086
  lift_slope: 1.0
thruster_delay_s: 0.0
