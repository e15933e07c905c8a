"""The status that displays read, against the words that users and the release's bags have."""

import math

import pytest

from builders import ROOT
from rov_sim.bags.reader import Bag
from rov_sim_messages.alarms import Alarm, Severity
from rov_sim_messages.vehicle_status import ControlStatus, NavigationStatus, PilotPanel, TetherStatus
from rov_sim_tether.readings import ALARMS
from rov_sim_viz.world_view import WorldView, watched_topics


def test_the_pilots_panel_has_the_keys_that_users_read():
    values = {"armed": "false", "gain": "0.25", "selected_arm": "left", "arms/left": "frozen"}
    panel = PilotPanel(armed=False, gain=0.25, selected_arm="left", arm_modes={"left": "frozen"})
    assert (panel.encode(), PilotPanel.decode(values)) == (values, panel)


def test_each_vehicle_has_its_own_autopilots_and_knowledge():
    values = {"rov/autopilots": "heading,depth", "rov/saturated": "true", "rov/delivered": "0.50", "rov/known": "depth"}
    values |= {f"rov/set/{key}": "nan" for key in ("east_m", "north_m", "yaw_rad", "altitude_m")}
    values["rov/set/up_m"] = "-12.500"
    control = ControlStatus.decode(values, "rov")
    assert (control.autopilots, control.saturated, control.set_points["up_m"]) == (("heading", "depth"), True, -12.5)
    assert {**control.encode("rov"), **NavigationStatus.decode(values, "rov").encode("rov")} == values
    assert ControlStatus.decode(values, "tms").autopilots == NavigationStatus.decode(values, "tms").known == ()
    assert math.isnan(ControlStatus.decode(values, "tms").set_points["up_m"])


def test_a_tethers_status_has_the_keys_that_users_read():
    values = {"top_tension_n": "310.5", "tension_n": "200", "length_m": "50", "winch_m_s": "-0.5", "turns": "1.5"}
    values |= {"twist_turns": "0", "torque_n_m": "0", "least_bend_radius_m": "1e+06"}
    values |= {"parted": "1", "latched": "0", "dead": "1", "wraps/riser": "-2"}
    status = TetherStatus.decode(values)
    assert (status.tension_n, status.parted, status.latched, status.wraps) == (200, True, False, {"riser": -2})
    assert status.encode() == values


@pytest.mark.parametrize(
    ("warning", "severity"),
    [
        *((f"rov: {text}", Severity.GRAVE) for text in ALARMS[:3]),
        ("rov: the vehicle is dead", Severity.GRAVE),
        ("rov: auto altitude has dropped to manual: there is no echo from the seabed", Severity.GRAVE),
        ("rov: auto altitude cannot engage: there is no echo from the seabed", Severity.CAUTION),
        ("rov: elbow_bend is asked to go past its range, and stops at the limit", Severity.CAUTION),
        ("dropped a message on /parted/cmd_vel: it has 5 values", Severity.CAUTION),
        ("rov: thrusters saturated; the wrench keeps its direction but is scaled down", Severity.ROUTINE),
    ],
)
def test_the_tethers_limits_and_a_dropped_autopilot_are_grave_and_a_name_is_not(warning, severity):
    alarm = Alarm.decode(warning, ["rov"])
    assert (alarm.severity, alarm.encode()) == (severity, warning)


def test_a_bag_of_the_release_fills_the_displays():
    bag = Bag(ROOT / "test/samples/v1/bag")
    world, watched = WorldView(bag.scenario), watched_topics(bag.scenario)
    world.update((topic, data) for topic, _, data in bag.messages() if topic in watched)
    view = world.vehicles[0]
    assert "depth" in view.navigation.known
    assert view.tether_status.length_m > 0
    assert world.status.view_locked is False
