"""Flies a real ArduSub over MAVLink, as a ground station does: it dives, holds, runs ahead and turns.

rov-sim run examples/ardusub.yaml --ardusub
ardusub -w --model JSON --home 33.81,-118.39,0,0 --defaults Tools/autotest/default_params/sub-6dof.parm
pip install pymavlink; python examples/dive_with_ardusub.py
"""

import math

from pymavlink import mavutil

DEPTH_HOLD = 2
LEGS = {  # seconds; then ahead, starboard and yaw from -1000 to 1000, and up from 0 to 1000
    "dive": (6, 0, 0, 0, 150),
    "hold": (15, 0, 0, 0, 500),
    "ahead": (8, 600, 0, 0, 500),
    "to starboard": (8, 0, 600, 0, 500),
    "turn to starboard": (3, 0, 0, 400, 500),
    "hold again": (15, 0, 0, 0, 500),
}

link = mavutil.mavlink_connection("tcp:127.0.0.1:5760", retries=60)
link.wait_heartbeat()
link.mav.request_data_stream_send(link.target_system, 0, mavutil.mavlink.MAV_DATA_STREAM_ALL, 10, 1)


def fly(duration_s: float, ahead: int, starboard: int, yaw: int, up: int) -> None:
    """By ArduSub's clock, which is the simulator's."""
    until_ms = link.recv_match(type="ATTITUDE", blocking=True).time_boot_ms + 1000 * duration_s
    while link.recv_match(type="ATTITUDE", blocking=True).time_boot_ms < until_ms:
        link.mav.heartbeat_send(mavutil.mavlink.MAV_TYPE_GCS, mavutil.mavlink.MAV_AUTOPILOT_INVALID, 0, 0, 0)
        link.mav.manual_control_send(link.target_system, ahead, starboard, up, yaw, 0)


fly(25, 0, 0, 0, 500)  # its estimator takes this long to find the heading
while not (link.motors_armed() and link.flightmode == "ALT_HOLD"):
    fly(2, 0, 0, 0, 500)
    link.set_mode(DEPTH_HOLD)
    link.arducopter_arm()
for name, leg in LEGS.items():
    fly(*leg)
    attitude, depth_m = link.messages["ATTITUDE"], -link.messages["VFR_HUD"].alt
    heading, roll, pitch = (math.degrees(angle) for angle in (attitude.yaw, attitude.roll, attitude.pitch))
    print(
        f"{attitude.time_boot_ms / 1000:5.1f} s {name:18} {depth_m:5.2f} m deep, heading {heading % 360:03.0f}", end=""
    )
    print(f", roll {roll:.1f}, pitch {pitch:.1f}")
link.arducopter_disarm()
