"""Brings the scenario in a bag of an earlier version up to today's, with the numbers that it ran with."""

from typing import Any

from rov_sim_core.files.fields import LARGEST_NUMBER

Keys = dict[str, Any]


def scenario_from_version_1(scenario: Keys) -> None:
    """Version 1 had none of these keys, which would be estimated today. It stored all its others."""
    for body in (*scenario.get("vehicles", ()), *scenario.get("objects", ())):
        body["model"]["munk_share"] = 1.0
        for arm in body["model"].get("arms", ()):
            for link in _links_of(arm):
                link |= {"axial_drag": 0.0, "axial_added_mass": link["added_mass"]}
        for section in body.get("tether", {}).get("sections", ()):
            section.setdefault("breaking_load_n", LARGEST_NUMBER)


def _links_of(arm: Keys) -> list[Keys]:
    links = [joint["link"] for joint in (*arm["joints"], *arm.get("followers", ()))]
    return [arm["base"], *links] if "base" in arm else links
