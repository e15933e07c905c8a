"""The sea that an `ocean` block describes, drawn from a run's seed."""

import math

import numpy as np

from rov_sim_core.arrays import Array, Records, alone
from rov_sim_core.kernels import allocating_kernel
from rov_sim_core.random_streams import random_stream
from rov_sim_core.sea import GUST_WAVES, JONSWAP_WAVES, SEA, ease, flow_at, surface_at
from rov_sim_core.vectors import row, set_row
from rov_sim_files.fields import ORIGIN
from rov_sim_files.ocean import Ocean
from rov_sim_files.water import Waves


class Sea:
    def __init__(self, ocean: Ocean, seed: int = 0) -> None:
        self._ocean, self.record = ocean, np.zeros(1, SEA)[0]
        self.varies = self._own_varies = bool(ocean.current or ocean.gusts or ocean.waves or ocean.density_profile)
        self._shift: tuple[float, Array] | None = None
        record, current, profile = self.record, ocean.current, ocean.density_profile
        depths, layers = current.depth_m if current else (0.0,), profile.depth_m if profile else (0.0,)
        record["varies"], record["depths"], record["layers"] = self.varies, len(depths), len(layers)
        record["depth_m"][: len(depths)], record["layer_m"][: len(layers)] = depths, layers
        record["density_ratio"][: len(layers)] = np.divide(profile.density_kg_m3, ocean.density_kg_m3) if profile else 1
        self._times_s = np.array(current.times_s if current else [0.0])
        self._currents = np.tile(ocean.current_m_s, (len(self._times_s), len(depths), 1))
        if current:
            self._currents[..., :2] += np.stack([current.east_m_s, current.north_m_s], axis=-1)
        self.reseed(seed)

    @property
    def seed_words(self) -> Array:
        """The seed as two numbers, for a snapshot: one float cannot hold it."""
        return np.array(divmod(self._seed, 2**32), dtype=float)

    def restore(self, seed_words: Array | None) -> None:
        """Without them, the sea stays that of the run's seed."""
        self.shift((), 0.0)
        if seed_words is not None:
            self.reseed(int(seed_words[0]) * 2**32 + int(seed_words[1]))

    def reseed(self, seed: int) -> None:
        self._seed, ocean, record = seed, self._ocean, self.record
        # Sines of equal energy under a Lorentzian spectrum add up to a first-order Gauss-Markov process.
        # Its fastest tenth is left out: that has little speed, but accelerations without bound.
        rng, gusts = random_stream(seed, "gusts"), ocean.gusts
        shares = 0.9 * (np.arange(GUST_WAVES) + rng.random((2, GUST_WAVES))) / GUST_WAVES
        self._gust_omega = np.tan(shares * math.pi / 2) / (gusts.time_s if gusts else 1.0)
        self._gust_phase = math.tau * rng.random(shares.shape)
        if ocean.waves and ocean.gravity_m_s2:
            rng, floor_m = random_stream(seed, "waves"), max(-ocean.terrain.height_at(ORIGIN), 0.5)
            sines = np.hstack([_sines(waves, rng) for waves in ocean.waves])
            omega, amplitude, heading, phase, ramp = sines[:, np.argsort(sines[0])]
            wavenumber = wavenumber_of(omega, floor_m, ocean.gravity_m_s2)
            record["waves"], record["floor_m"], record["highest_m"] = len(omega), floor_m, amplitude.sum()
            columns = {"omega": omega, "amplitude_m": amplitude, "phase": phase, "ramp_s": ramp}
            columns |= {"east": np.cos(heading), "north": np.sin(heading)}
            for key, values in (
                columns | {"wavenumber": wavenumber, "echo": np.exp(-2 * wavenumber * floor_m)}
            ).items():
                record[key][: len(omega)] = values
        self.shift((), 0.0)
        self.seek(0.0)

    def shift(self, added: tuple[float, ...], time_s: float) -> None:
        """Add to the current everywhere: a velocity at this time, then its rate of change."""
        if added or self._shift:
            self._shift = (time_s, np.reshape(added, (2, 3))) if added else None
            self.varies = self.record["varies"] = self._own_varies or bool(added)
            self.seek(time_s)

    def seek(self, time_s: float) -> None:
        """Set the current and its rate of change, from which the kernels go on for a tick."""
        times, record, gusts = self._times_s, self.record, self._ocean.gusts
        after = int(np.searchsorted(times, time_s, side="right"))
        before = max(after - 1, 0)
        current, rate = self._currents[before].copy(), np.zeros_like(self._currents[0])
        if 0 < after < len(times):
            rate += (self._currents[after] - current) / (times[after] - times[before])
            current += rate * (time_s - times[before])
        if gusts:  # eased in, so that a tether starts in equilibrium whatever the seed
            angle, size = self._gust_omega * time_s + self._gust_phase, gusts.speed_m_s * math.sqrt(2 / GUST_WAVES)
            gust, change = size * np.sin(angle).sum(axis=1), size * (self._gust_omega * np.cos(angle)).sum(axis=1)
            eased, easing = ease(time_s, gusts.time_s)
            current[:, :2] += eased * gust
            rate[:, :2] += eased * change + easing * gust
        if self._shift:
            since_s, (added, growing) = self._shift
            current, rate = current + added + growing * (time_s - since_s), rate + growing
        record["time_s"], record["current"][: len(current)], record["current_rate"][: len(rate)] = time_s, current, rate

    def velocities(self, points_m: Array, time_s: float) -> Array:
        self.seek(time_s)
        return _velocities(alone(self.record), np.ascontiguousarray(points_m), time_s)

    def surface_m(self, points_m: Array, time_s: float) -> Array:
        return _surfaces(alone(self.record), np.ascontiguousarray(points_m), time_s)


def wavenumber_of(omega: Array, depth_m: float, gravity_m_s2: float) -> Array:
    """Solves omega^2 = g k tanh(k h) by Newton's method, from Eckart's estimate."""
    deep = omega**2 / gravity_m_s2
    k = deep / np.sqrt(np.tanh(deep * depth_m))
    for _ in range(6):
        tanh = np.tanh(k * depth_m)
        k -= (k * tanh - deep) / (tanh + k * depth_m * (1 - tanh**2))
    return k


def _sines(waves: Waves, rng: np.random.Generator) -> Array:
    """Rows of frequency, amplitude, heading, phase and ramp."""
    peak, heading = math.tau / waves.period_s, math.radians(270.0 - waves.from_deg)
    if waves.type == "regular":
        return np.array([[peak], [waves.height_m / 2], [heading], [0.0], [waves.ramp_s]])
    # Hasselmann et al. (1973). Each sine takes an equal share of the energy, at a random frequency
    # within that share, so that the sea never repeats.
    ratio = np.linspace(0.5, 4.0, 2000)
    width = np.where(ratio <= 1, 0.07, 0.09)
    spectrum = ratio**-5 * np.exp(-1.25 * ratio**-4) * waves.gamma ** np.exp(-((ratio - 1) ** 2) / (2 * width**2))
    shares = (np.arange(JONSWAP_WAVES) + rng.random(JONSWAP_WAVES)) / JONSWAP_WAVES
    omega = peak * np.interp(shares, np.cumsum(spectrum) / spectrum.sum(), ratio)
    headings = heading + math.radians(waves.spread_deg) * rng.standard_normal(JONSWAP_WAVES)
    amplitude = waves.height_m / 4 * math.sqrt(2 / JONSWAP_WAVES)
    return np.array(np.broadcast_arrays(omega, amplitude, headings, math.tau * rng.random(JONSWAP_WAVES), waves.ramp_s))


@allocating_kernel
def _velocities(seas: Records, points: Array, time_s: float) -> Array:
    velocities = np.empty_like(points)
    for i in range(len(points)):
        set_row(velocities, i, flow_at(seas[0], row(points, i), time_s)[0])
    return velocities


@allocating_kernel
def _surfaces(seas: Records, points: Array, time_s: float) -> Array:
    heights = np.empty(len(points))
    for i in range(len(points)):
        heights[i] = surface_at(seas[0], row(points, i), time_s)
    return heights
