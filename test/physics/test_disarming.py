import numpy as np
import pytest
from pytest import approx

from builders import fly, simulation
from piloting import drive, tap
from rov_sim_messages.inputs import Controls, Demand
from rov_sim_messages.signals import ThrusterDemand

ON_STATION = {"position_m": [0, 0, -990], "autopilots": ["station"], "ocean": {"current_m_s": [0.5, 0, 0]}}
AHEAD = (0.5, 0, 0, 0, 0, 0)
SOURCES = {
    "script": {"controls": Controls(axes=AHEAD)},
    "cmd_pilot": {"demands": (Demand("rov", "pilot", AHEAD),)},
    "cmd_vel": {"demands": (Demand("rov", "velocity", AHEAD),)},
    "cmd_wrench": {"demands": (Demand("rov", "wrench", (30, 0, 0, 0, 0, 0)),)},
    "thrusters": {"demands": (Demand("rov", "thrusters", (0.5,) * 8),)},
}


def demand_of(sim):
    return np.abs(sim._engine.graph.signals[ThrusterDemand].demand).max()


def test_disarming_stops_the_autopilots_and_arming_holds_where_it_has_drifted_to():
    sim = simulation("work-class", **ON_STATION)
    holding_n = np.abs(fly(sim, 10)[-1].thrust_n).max()
    tap(sim, "Space")
    assert demand_of(sim) == 0
    drifted = fly(sim, 15)[-1]
    assert drifted.truth.position_m[0] > 2
    assert drifted.navigation.autopilots == {"station", "heading", "depth"}
    tap(sim, "Space")
    track = fly(sim, 15)
    assert np.abs(track[5].thrust_n).max() < holding_n  # no step
    assert max(np.abs(at.thrust_n).max() for at in track) < 1500  # half of what a thruster gives
    assert track[-1].truth.position_m == approx(drifted.truth.position_m, abs=0.5)  # it has to brake from 0.4 m/s


@pytest.mark.parametrize("source", SOURCES)
def test_disarmed_it_obeys_nobody_and_says_so_and_armed_it_spools_up(source):
    sim = simulation("bluerov2-heavy")
    tap(sim, "Space")
    assert "it is disarmed" in drive(sim, 0.3, **SOURCES[source])[-1].warnings[0]
    assert demand_of(sim) == 0
    tap(sim, "Space")
    thrust_n = [np.abs(at.thrust_n).max() for at in drive(sim, 2.5, **SOURCES[source])]
    assert thrust_n[5] < 0.2 * max(thrust_n)


def test_a_depth_that_is_given_while_disarmed_is_not_flown_to_later():
    sim = simulation("bluerov2-heavy", autopilots=["depth"])
    tap(sim, "Space")
    fly(sim, 0.1, depth_m=510)
    tap(sim, "Space")
    assert fly(sim, 3)[-1].truth.position_m[2] == approx(-500, abs=0.1)


def test_disarming_centers_the_fins_and_stops_the_propeller():
    sim = simulation("remus-100", velocity_m_s=[1.5, 0, 0])
    assert np.abs(fly(sim, 1, pilot=AHEAD, heading_deg=0)[-1].fins).max() > 0.1
    tap(sim, "Space")
    assert fly(sim, 1, pilot=AHEAD, fins=[0.2, 0.2])[-1].fins == approx([0, 0], abs=1e-3)
    assert demand_of(sim) == 0
