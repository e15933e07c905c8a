"""Two laboratories' dives with a BlueROV2 Heavy, and which of them the built-in vehicles were fitted to."""

import numpy as np

from builders import EXAMPLES

HERIOT_WATT_FITTED, HERIOT_WATT_LEFT_OUT = (2, 4, 5, 9, 11), (12, 14)
KTH_FITTED, KTH_LEFT_OUT = ("11_10_52_sync_0_3dof", "11_40_38_0_6dof"), ("12_09_45_0_6dof",)

# ArduSub's `vectored_6dof` mixer: a row for each motor, of its share of pitch, roll, down, yaw, ahead and starboard.
MIXER = np.array(
    [
        [0, 0, 0, 1, -1, 1],
        [0, 0, 0, -1, -1, -1],
        [0, 0, 0, -1, 1, 1],
        [0, 0, 0, 1, 1, -1],
        [-1, 1, 1, 0, 0, 0],
        [-1, -1, 1, 0, 0, 0],
        [1, 1, 1, 0, 0, 0],
        [1, -1, 1, 0, 0, 0],
    ]
)
KTH_HEADINGS = "t,north,east,down,roll,pitch,yaw,u,v,w,p,q,r,m1,m2,m3,m4,m5,m6,m7,m8"
KTH_COLUMNS = """\
schema_version: 1
kind: log_columns
time_s: t
world: ned
body: frd
water_density_kg_m3: 1000
position_m: [north, east, down]
start_depth_m: 2                  # their zero is not the surface
rpy_rad: [roll, pitch, yaw]
velocity_m_s: [u, v, w]
angular_velocity_rad_s: [p, q, r]
thruster_demand: [m1, m2, m3, m4, m5, m6, m7, m8]
"""


def heriot_watt(data, runs):
    """The logs, and their mapping."""
    return [data / f"logs/heriot_watt/odom-12-01-2024-run{run}.csv" for run in runs], EXAMPLES / "log_columns.yaml"


def kth(data, runs, folder):
    """Likewise, written as tables into `folder`."""
    for run in runs:
        dive = np.load(data / f"logs/kth/{run}.npz")
        times_s = (dive["timestamps"] - dive["timestamps"][0]) / 1e9
        states = np.column_stack([times_s, dive["positions"], dive["velocities"]])[:-1]  # the last has no command
        rows = np.hstack([states, np.clip(dive["scaled_controls"] @ MIXER.T, -1, 1)])
        np.savetxt(folder / f"{run}.csv", rows, fmt="%.6f", delimiter=",", header=KTH_HEADINGS, comments="")
    (folder / "kth.yaml").write_text(KTH_COLUMNS)
    return [folder / f"{run}.csv" for run in runs], folder / "kth.yaml"
