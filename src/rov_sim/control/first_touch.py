"""The trainee ends the briefing, with any key, button or stick."""

from rov_sim_messages.inputs import JoySample

_STICK_MOVED = 0.3


class FirstTouch:
    """A device's first sample is taken to be how it rests."""

    def __init__(self) -> None:
        self._at_rest: dict[str, JoySample] = {}

    def is_among(self, samples: tuple[JoySample, ...]) -> bool:
        for sample in samples:
            rest = self._at_rest.setdefault(sample.device, sample)
            moved = any(abs(now - before) > _STICK_MOVED for now, before in zip(sample.axes, rest.axes, strict=False))
            pressed = any(now and not before for now, before in zip(sample.buttons, rest.buttons, strict=False))
            if moved or pressed:
                return True
        return False
