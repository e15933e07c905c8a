"""What a session's clock has been told to do: pause, step, change speed, go back or end."""

from typing import Literal

from rov_sim.planning.plan import Plan
from rov_sim_core.errors import ScenarioError

Hold = Literal["briefing", "instructor", "finished"]


class ClockControl:
    """The conductor obeys it between ticks. Anyone may read its fields, and only its methods change them."""

    def __init__(self, plan: Plan) -> None:
        self.hold: Hold | None = None
        """Why the clock stands still."""
        if plan.options.paused:
            self.hold = "instructor"
        elif plan.attended and (plan.exercise or plan.start):
            self.hold = "briefing"
        self.steps = 0
        """Ticks that are to run although it is held."""
        self.span = (plan.first_tick, plan.first_tick)
        """The first and last of the ticks that can be gone back to."""
        self.rewind_to: int | None = None
        self.looking_back = False
        """The latest going back was a rewind, and not a reset."""
        self.late = False
        self.ended = False
        self._speed = plan.speed
        self._limited_to_real_time = False

    @property
    def speed(self) -> float | None:
        """Times real time, or None for as fast as it can."""
        return min(self._speed or 1.0, 1.0) if self._limited_to_real_time else self._speed

    @property
    def settled(self) -> bool:
        """Whether every rewind and step that was ordered has been made."""
        return self.rewind_to is None and not self.steps

    def set_speed(self, speed: float | None) -> None:
        self._speed = speed

    def limit_to_real_time(self, limited: bool) -> None:
        """For while the program that set the pace is away."""
        self._limited_to_real_time = limited

    def set_hold(self, hold: Hold | None) -> None:
        self.hold = hold

    def pause(self, paused: bool) -> None:
        self.hold = "instructor" if paused else None
        self.steps = 0

    def step(self, ticks: int) -> None:
        if not self.hold:
            raise ScenarioError("The clock is running. Pause it first, and then step.")
        self.steps += ticks

    def go_to(self, tick: int, hold: Hold | None, looking_back: bool) -> None:
        self.rewind_to = tick
        self.hold = hold
        self.looking_back = looking_back
        self.steps = 0

    def end(self) -> None:
        self.ended = True

    def note_lateness(self, late: bool) -> None:
        self.late = late

    def after_tick(self, earliest_tick: int, tick: int) -> None:
        self.span = (earliest_tick, tick)
        self.steps = max(self.steps - 1, 0)

    def after_rewind(self) -> None:
        self.rewind_to = None
