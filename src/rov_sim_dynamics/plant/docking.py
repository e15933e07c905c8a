"""A vehicle and the one that it is latched to, as their tethers feel them."""

import numpy as np

from rov_sim_core import frames
from rov_sim_core.arrays import Array, Records


def move_as_one(hulls: Records, pair: tuple[int, int], pose: Array, mobility: Array, free_acceleration: Array) -> None:
    """Give both the mobility of the two together. With its own alone, a stiff umbilical would pump them up."""
    carrier, latched = (frames.rotation_from_quaternion(pose[index, 3:]) for index in pair)
    turn, lever = latched.T @ carrier, (pose[pair[1], :3] - pose[pair[0], :3]) @ carrier
    carry = np.block([[turn, -turn @ frames.cross_matrix(lever)], [np.zeros((3, 3)), turn]])  # from twist to twist
    together = np.linalg.inv(hulls["total_mass"][pair[0]] + carry.T @ hulls["total_mass"][pair[1]] @ carry)
    for index, own in zip(pair, (together, carry @ together @ carry.T), strict=True):
        free_acceleration[index] += (mobility[index] - own) @ hulls["tether_wrench"][index]
        mobility[index] = own
