"""The parameters and state of the navigation sensors and the estimator."""

from rov_sim_core.arrays import Array, Row, Rows
from rov_sim_core.floor import Floor
from rov_sim_core.rays import Tree
from rov_sim_core.records import Record
from rov_sim_core.sea import Flow


class Parameters(Record):
    world: Row
    flow: Flow
    site: Tree
    floor: Floor
    queued_samples: Rows
    """The state's `queue`, by the names of `SAMPLE`."""
    budget_rows: Array
    """Three of working space, as long as those of a vehicle's `errors`. They are zero between uses."""


class State(Record):
    instruments: Rows
    queue: Array
    """Samples that are on their way."""
    since: Rows
    """What the IMU has felt since each."""
    filters: Rows
    errors: Array
    """The covariance of each vehicle's."""
