import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.spatial.transform import Rotation

from builders import hull, simulation
from rov_sim_core import frames

ANGLES = st.tuples(st.floats(-179, 179), st.floats(-85, 85), st.floats(-179, 179))


def test_ten_north_five_east_twenty_deep_heading_030_in_each_convention():
    truth = simulation(hull(), position_m=[5, 10, -20], rpy_deg=[0, 0, 60]).observe().truth
    assert frames.compass_deg(frames.rpy_from_quaternion(truth.quaternion_xyzw)[2]) == approx(30)
    to_ned, to_frd = Rotation.from_quat(frames.ENU_TO_NED_XYZW), Rotation.from_quat(frames.FLU_TO_FRD_XYZW)
    assert to_ned.inv().apply(truth.position_m) == approx([10, 5, 20])
    marine = to_ned.inv() * Rotation.from_quat(truth.quaternion_xyzw) * to_frd
    assert marine.as_euler("xyz", degrees=True) == approx([0, 0, 30], abs=1e-9)


@given(ANGLES)
def test_roll_pitch_and_yaw_are_about_the_fixed_axes(rpy_deg):
    expected = Rotation.from_euler("xyz", rpy_deg, degrees=True)
    assert frames.rotation_from_rpy_deg(rpy_deg) == approx(expected.as_matrix(), abs=1e-12)
    assert (Rotation.from_quat(frames.quaternion_from_rpy_deg(rpy_deg)) * expected.inv()).magnitude() < 1e-7
    assert np.degrees(frames.rpy_from_quaternion(expected.as_quat())) == approx(rpy_deg, abs=1e-7)


@given(ANGLES)
def test_flipping_angles_between_frd_and_flu_is_the_half_turn_about_x(rpy_deg):
    half_turn = Rotation.from_rotvec([math.pi, 0, 0])
    expected = half_turn * Rotation.from_euler("xyz", rpy_deg, degrees=True) * half_turn
    assert frames.rotation_from_rpy_deg(frames.flip_frd(rpy_deg)) == approx(expected.as_matrix(), abs=1e-12)
