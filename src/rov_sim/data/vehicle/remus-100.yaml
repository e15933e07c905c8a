# After Fossen's REMUS 100 (Handbook of Marine Craft Hydrodynamics and Motion Control, 2nd edition, 2021,
# and his PythonVehicleSimulator): a spheroid of 1.6 by 0.19 m.
schema_version: 1
kind: vehicle
name: remus-100
description: A 32 kg torpedo AUV with one propeller, a rudder and a stern plane
look: torpedo
size_m: [1.6, 0.19, 0.19]
mass_kg: 31.9
inertia_kg_m2: [0.1152, 4.141, 4.141]
center_of_gravity_m: [0, 0, -0.02]
volume_m3: 0.0311219512                     # neutral in 1025 kg/m3

added_mass: [0.839, 29.44, 29.44, 0.0336, 3.426, 3.426]     # Lamb's; in roll, 0.3 of the inertia
linear_drag: [0, 0, 3.02, 0.587, 10.9, 7.45]
quadratic_drag: [6.11, 186, 186, 0, 23.8, 23.8]             # Cd 0.42 on its section; 1.19 across each strip

# His model leaves the Munk moment out. Here it acts, and the hull's lift balances it. Where that lift
# acts is the one fitted number: to his turning circle at 1525 rpm and 15 degrees of rudder.
hull_lift: {area_m2: 0.2128, lift_slope: 0.266, position_m: [-0.63, 0, 0]}

thrusters:
  - name: propeller
    position_m: [-0.8, 0, 0]
    direction: [1, 0, 0]
    lag_s: 1
    propeller:
      diameter_m: 0.14
      max_rpm: 1525
      wake_fraction: 0.056
      advance_ratio: [0, 0.6632]
      kt: [0.4109, 0.1618]                  # 0.4566 and 0.1798, less a thrust deduction of 0.1
      kq: [0.007, 0.00312]                  # a tenth of the open-water values, as he has it

fins:                                       # each is a pair; the stall angle is an estimate
  - {name: rudder, direction: [0, 1, 0], lift_slope: 0.5,
     <<: &tail {position_m: [-0.8, 0, 0], area_m2: 0.0133, max_deg: 20, stall_deg: 25, lag_s: 0.1}}
  - {name: stern_plane, direction: [0, 0, 1], lift_slope: 0.7, <<: *tail}

sensors:                                    # estimates
  - {name: imu, type: imu, rate_hz: 50, accel_noise_m_s2: 0.01, gyro_noise_rad_s: 5e-4, orientation_noise_deg: 0.05}
  - {name: pressure, type: pressure, rate_hz: 10, noise_pa: 50}
  - {name: dvl, type: dvl, rate_hz: 5, position_m: [0.3, 0, -0.1], min_range_m: 0.3, noise_m_s: 0.005, noise_m: 0.02}

handling: {turn_rate_deg_s: 12, climb_rate_m_s: 0.5}
