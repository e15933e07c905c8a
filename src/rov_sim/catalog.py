"""The kinds of file, and the built-ins of each."""

from pathlib import Path

from rov_sim_core.files.cable import Cable
from rov_sim_core.files.document import Document, Library, Reference
from rov_sim_core.files.joystick import Joystick
from rov_sim_core.files.pilot import Pilot
from rov_sim_core.files.scenario import Scenario
from rov_sim_core.files.site import Site
from rov_sim_core.files.vehicle import Vehicle
from rov_sim_import import importer

DEFAULT_SCENARIO = "wellhead"
LIBRARY = Library(Path(__file__).with_name("data"), importer)
KINDS: dict[str, type[Document]] = {model.KIND: model for model in (Scenario, Vehicle, Site, Joystick, Pilot, Cable)}


def load_scenario(reference: Reference) -> Scenario:
    return LIBRARY.load(Scenario, reference)


def builtins() -> dict[str, str]:
    """The kind of each built-in, by name."""
    return {name: kind for kind in KINDS for name in LIBRARY.names(kind)}
