# Mass, volume, inertia, added mass and drag are from von Benzon et al. (2022), in their
# frame. Thrust is from Blue Robotics' 2019 bollard test of the T200 at 16 V.
schema_version: 1
kind: vehicle
name: bluerov2-heavy
description: The 13.5 kg BlueROV2 Heavy, with eight T200 thrusters in ArduSub's order
frame: frd
size_m: [0.46, 0.58, 0.25]                  # estimate, over the thruster guards
color: [0.1, 0.45, 0.85]
mass_kg: 13.5
inertia_kg_m2: [0.26, 0.23, 0.37]
volume_m3: 0.0134
center_of_buoyancy_m: [0, 0, -0.01]

added_mass: [6.36, 7.12, 18.68, 0.189, 0.135, 0.222]
linear_drag: [13.7, 0, 33, 0, 0.8, 0]
quadratic_drag: [141, 217, 190, 1.19, 0.47, 1.5]

# Each direction is that of the force above 1500 microseconds.
thrusters:
  - name: front_starboard
    address: 1
    position_m: [0.156, 0.111, 0.085]
    direction: [-1, 1, 0]
    <<: &t200
      lag_s: 0.06                           # estimate
      torque_per_thrust_m: 0.01             # estimate
      table:
        pwm_us: [1100, 1200, 1300, 1400, 1472, 1528, 1600, 1700, 1800, 1900]
        thrust_n: [-39.9, -26.6, -14.1, -4.7, 0, 0, 5.9, 17.8, 33.5, 51.5]
  - {name: front_port, address: 2, position_m: [0.156, -0.111, 0.085], direction: [-1, -1, 0], spin: left, <<: *t200}
  - {name: aft_starboard, address: 3, position_m: [-0.156, 0.111, 0.085], direction: [1, 1, 0], <<: *t200}
  - {name: aft_port, address: 4, position_m: [-0.156, -0.111, 0.085], direction: [1, -1, 0], spin: left, <<: *t200}
  - {name: vertical_front_starboard, address: 5, position_m: [0.12, 0.218, 0], direction: [0, 0, 1], <<: *t200}
  - {name: vertical_front_port, address: 6, position_m: [0.12, -0.218, 0], direction: [0, 0, 1], spin: left, <<: *t200}
  - {name: vertical_aft_starboard, address: 7, position_m: [-0.12, 0.218, 0], direction: [0, 0, 1], spin: left, <<: *t200}
  - {name: vertical_aft_port, address: 8, position_m: [-0.12, -0.218, 0], direction: [0, 0, 1], <<: *t200}

# The pressure noise is that of a vehicle at rest, in a log of clydemcqueen/ardusub_log_tools. The rest
# are estimates, typical of a calibrated MEMS IMU, with an echo sounder and a scanning sonar added.
sensors:
  - {name: imu, type: imu, rate_hz: 50, position_m: [0.05, 0, 0], orientation: false,
     accel_noise_m_s2: 0.028, accel_bias_m_s2: 0.01, accel_drift_m_s2: 0.005,
     gyro_noise_rad_s: 0.0024, gyro_bias_rad_s: 2e-4, gyro_drift_rad_s: 1e-4}
  - {name: mag, type: magnetometer, rate_hz: 10, noise_t: 2e-7, bias_t: 5e-8, drift_t: 5e-8}
  - {name: pressure, type: pressure, rate_hz: 10, latency_s: 0.02, position_m: [-0.15, 0, 0], noise_pa: 28, drift_pa: 30}
  - {name: altimeter, type: altimeter, rate_hz: 5, latency_s: 0.06, position_m: [-0.1, 0, 0.05], beam_deg: 25,
     min_range_m: 0.3, noise_m: 0.015}
  - {name: front, type: camera, rate_hz: 25, position_m: [0.24, 0, -0.01], noise: 0.01,
     white_balance: [2.2, 1, 0.85], pan_tilt: {pan_deg: [-0.01, 0.01], tilt_deg: [-45, 45], rate_deg_s: 45}}
  - {name: sonar, type: scanning_sonar, position_m: [0.15, 0, -0.17], sweep_s: 5, min_range_m: 0.5, max_range_m: 15,
     vertical_fov_deg: 25, noise_m: 0.01, speckle: 0.8}
lamps:
  - {name: port, position_m: [0.25, -0.21, -0.03], rpy_deg: [0, -8, 0], lumens: 1500, beam_deg: 110}
  - {name: starboard, position_m: [0.25, 0.21, -0.03], rpy_deg: [0, -8, 0], lumens: 1500, beam_deg: 110}

handling: {turn_rate_deg_s: 60, climb_rate_m_s: 0.5}
