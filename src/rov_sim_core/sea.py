"""The water's motion, at any place and time.

It is a function of the run's seed alone, so that every component and observer sees the same sea
without a message between them.
"""

import math

import numpy as np

from rov_sim_core.arrays import Array, Record, Records, alone
from rov_sim_core.component import random_stream
from rov_sim_core.files.fields import ORIGIN
from rov_sim_core.files.ocean import Ocean
from rov_sim_core.files.water import MOST_DEPTHS, MOST_WAVE_TRAINS, Waves
from rov_sim_core.kernels import allocating_kernel, kernel
from rov_sim_core.vectors import ZERO, Vector, add_scaled, load, row, scale, set_row, subtract

JONSWAP_WAVES = 48
_GUST_WAVES = 24
_MOST_WAVES = MOST_WAVE_TRAINS * JONSWAP_WAVES
_FADED = 9.0
"""A wave is left out below the depth at which k z reaches this: its motion is then 0.01 % of that at the surface."""

SEA = np.dtype(
    [
        ("varies", np.int64),
        ("time_s", float),  # of the latest `seek`
        ("depths", np.int64),
        ("depth_m", float, MOST_DEPTHS),
        ("current", float, (MOST_DEPTHS, 3)),
        ("current_rate", float, (MOST_DEPTHS, 3)),
        ("layers", np.int64),
        ("layer_m", float, MOST_DEPTHS),
        ("density_ratio", float, MOST_DEPTHS),  # to the ocean's `density_kg_m3`
        # The sines that make the waves, longest first.
        ("waves", np.int64),
        ("floor_m", float),
        ("amplitude_m", float, _MOST_WAVES),
        ("omega", float, _MOST_WAVES),
        ("wavenumber", float, _MOST_WAVES),
        ("east", float, _MOST_WAVES),
        ("north", float, _MOST_WAVES),
        ("phase", float, _MOST_WAVES),
        ("ramp_s", float, _MOST_WAVES),
        ("echo", float, _MOST_WAVES),  # exp(-2 k h), by which the seabed is felt
        ("highest_m", float),  # that the surface can reach
    ],
    align=True,
)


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
        shares = 0.9 * (np.arange(_GUST_WAVES) + rng.random((2, _GUST_WAVES))) / _GUST_WAVES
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
            angle, size = self._gust_omega * time_s + self._gust_phase, gusts.speed_m_s * math.sqrt(2 / _GUST_WAVES)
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


@kernel
def ease(time_s: float, ramp_s: float) -> tuple[float, float]:
    """From 0 to 1 by 3 s^2 - 2 s^3, and its rate."""
    if time_s >= ramp_s:
        return 1.0, 0.0
    s = max(time_s, 0.0) / ramp_s
    return s * s * (3.0 - 2.0 * s), 6.0 * s * (1.0 - s) / ramp_s


@kernel
def _between(levels: Array, count: int, depth_m: float) -> tuple[int, int, float]:
    """The rows on either side of a depth, and the share of the way to the second."""
    low, high = 0, count - 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if levels[middle] <= depth_m else (low, middle)
    return low, high, min(max((depth_m - levels[low]) / (levels[high] - levels[low] + 1e-300), 0.0), 1.0)


@kernel
def density_ratio_at(sea: Record, z_m: float) -> float:
    low, high, share = _between(sea.layer_m, sea.layers, -z_m)
    return sea.density_ratio[low] + share * (sea.density_ratio[high] - sea.density_ratio[low])


@kernel
def flow_at(sea: Record, point: Vector, time_s: float) -> tuple[Vector, Vector]:
    """The water's velocity u, and its acceleration du/dt + (u . grad) u. Above the mean surface, u is as it is at it.

    Without the second term, a neutral body under waves would be driven steadily down.
    """
    if not sea.varies:
        return load(sea.current[0], 0), ZERO
    low, high, share = _between(sea.depth_m, sea.depths, -point[2])
    rate = add_scaled(
        row(sea.current_rate, low), share, subtract(row(sea.current_rate, high), row(sea.current_rate, low))
    )
    step = subtract(row(sea.current, high), row(sea.current, low))
    velocity = add_scaled(add_scaled(row(sea.current, low), share, step), time_s - sea.time_s, rate)
    by_x, by_y, by_z = ZERO, ZERO, scale(1.0 / (sea.depth_m[low] - sea.depth_m[high]), step) if 0 < share < 1 else ZERO
    z = max(min(point[2], 0.0), -sea.floor_m)
    for i in range(sea.waves):
        k, omega, east, north = sea.wavenumber[i], sea.omega[i], sea.east[i], sea.north[i]
        if k * z < -_FADED:
            break
        # Airy's theory: cosh k(z + h) and sinh k(z + h), over sinh k h, in a form that cannot overflow.
        fading, speed = math.exp(k * z), sea.amplitude_m[i] * omega / (1.0 - sea.echo[i])
        along, up = speed * (fading + sea.echo[i] / fading), speed * (fading - sea.echo[i] / fading)
        angle = k * (east * point[0] + north * point[1]) - omega * time_s + sea.phase[i]
        cos, sin, (eased, easing) = math.cos(angle), math.sin(angle), ease(time_s, sea.ramp_s[i])
        orbit = (along * cos * east, along * cos * north, up * sin)
        by_angle = scale(eased, (-along * sin * east, -along * sin * north, up * cos))
        velocity, rate = (
            add_scaled(velocity, eased, orbit),
            add_scaled(add_scaled(rate, -omega, by_angle), easing, orbit),
        )
        by_x, by_y = add_scaled(by_x, k * east, by_angle), add_scaled(by_y, k * north, by_angle)
        if z == point[2]:
            by_z = add_scaled(by_z, k * eased, (up * cos * east, up * cos * north, along * sin))
    return velocity, add_scaled(add_scaled(add_scaled(rate, velocity[0], by_x), velocity[1], by_y), velocity[2], by_z)


@kernel
def surface_at(sea: Record, point: Vector, time_s: float) -> float:
    height = 0.0
    for i in range(sea.waves):
        angle = sea.wavenumber[i] * (sea.east[i] * point[0] + sea.north[i] * point[1]) - sea.omega[i] * time_s
        height += ease(time_s, sea.ramp_s[i])[0] * sea.amplitude_m[i] * math.cos(angle + sea.phase[i])
    return height


@kernel
def head_at(sea: Record, point: Vector, time_s: float) -> float:
    """The pressure above the air's, in metres of water of the ocean's `density_kg_m3`."""
    head, slices = 0.0, 32 if sea.layers > 1 else 1
    for i in range(slices):
        head -= point[2] * density_ratio_at(sea, point[2] * (i + 0.5) / slices) / slices
    z = max(min(point[2], 0.0), -sea.floor_m)
    for i in range(sea.waves):
        k = sea.wavenumber[i]
        if k * z < -_FADED:
            break
        felt = (math.exp(k * z) + sea.echo[i] * math.exp(-k * z)) / (1.0 + sea.echo[i])  # cosh k(z + h) / cosh k h
        angle = k * (sea.east[i] * point[0] + sea.north[i] * point[1]) - sea.omega[i] * time_s + sea.phase[i]
        head += ease(time_s, sea.ramp_s[i])[0] * sea.amplitude_m[i] * felt * math.cos(angle)
    return max(head, 0.0)


@kernel
def surface_near(sea: Record, point: Vector, reach_m: float, time_s: float) -> float:
    """The surface's height, if it can come within reach of the point; or else its mean, which serves as well."""
    return surface_at(sea, point, time_s) if abs(point[2]) < sea.highest_m + reach_m else 0.0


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
