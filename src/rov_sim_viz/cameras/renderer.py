"""Draws what a camera sees."""

import math
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rov_sim_core.arrays import Array
from rov_sim_files.imaging import Camera, Lamp
from rov_sim_files.scenario import Scenario
from rov_sim_files.sea_state import Sea
from rov_sim_files.vehicle import Vehicle
from rov_sim_geometry.light import DARKEST_LUX, Light, Water
from rov_sim_geometry.world import Layout, first_body_id
from rov_sim_messages.world_state import WorldState
from rov_sim_viz.cameras import textures
from rov_sim_viz.cameras.context import opengl
from rov_sim_viz.cameras.exposure import metered_lux
from rov_sim_viz.cameras.haze import GRID, haze_grid
from rov_sim_viz.cameras.programs import Material, program
from rov_sim_viz.cameras.shot import MOST_SHADOWS, Shot
from rov_sim_viz.cameras.stage import Prop, Stage
from rov_sim_viz.cameras.views import View

MOST_LIGHTS = 6
_SHADOW_PX, _SUN_PX, _SUN_HALF_M = 384, 768, 10.0
_SPECKS, _SINKS_M_S = 1500, 0.006
_TEXTURES_REPEAT_M = 120.0
_PROBES = np.array([(ahead, across * ahead, 0) for ahead in (0.5, 2, 6) for across in (-0.6, 0, 0.6)])
_UNITS = {"shadow_0": 0, "shadow_1": 1, "shadow_2": 2, "haze": 3, "sand": 4, "steel": 5}
_UNTINTED = np.eye(3)

Pixels = NDArray[np.uint8]


class Renderer:
    """Use it from one thread at a time."""

    def __init__(self, scenario: Scenario, seed: int) -> None:
        self._scenario = scenario
        self.seed = seed
        self._layout = Layout(scenario)
        self._water = Water.of(scenario.ocean)
        self._lamps = scenario.fitted(Lamp)
        self._gl = gl = opengl()
        start = np.array([scenario.vehicles[0].position_m])
        self._drift_m_s = Sea(scenario.ocean.model_copy(update={"waves": ()})).velocities(start, 0.0)[0] - (
            0,
            0,
            _SINKS_M_S,
        )
        self._specks_side_m = min(max(1.6 * max(scenario.vehicles[0].model.size_m), 3.0), 5.0)
        with gl:
            self._stage = Stage(scenario, self._layout)
            maps = [gl.depth_texture((side, side)) for side in (_SHADOW_PX, _SHADOW_PX, _SUN_PX)]
            self._shadows = [gl.framebuffer(depth_attachment=depth_map) for depth_map in maps]
            self._haze = gl.texture3d(GRID, 4, dtype="f4")
            self._haze.repeat_x = self._haze.repeat_y = self._haze.repeat_z = False
            self._textures = [*maps, self._haze, *_patterns()]
            rng = np.random.default_rng(13)
            specks = np.column_stack([rng.random((10 * _SPECKS, 3)), 0.0007 + rng.exponential(0.0009, 10 * _SPECKS)])
            self._specks = gl.buffer(specks.astype(np.float32))
        self._speck_arrays: dict[int, Any] = {}

    def shot(self, state: WorldState, body: int, camera: Camera) -> Shot:
        lights = [
            Light.of(lamp, self._layout.pose_of(state, owner, lamp), level)
            for (owner, lamp), level in zip(self._lamps, state.lamps, strict=True)
            if level > 0
        ]
        return Shot(
            *self._layout.pose_of(state, body, camera),
            camera,
            camera.size_px,
            Water.of(self._scenario.ocean, state.visibility_m) if state.visibility_m else self._water,
            lights,
            MOST_SHADOWS,
            camera.antialiasing,
            looks_out_of=first_body_id(self._scenario) + body
            if _is_inside(self._scenario.vehicles[body].model, camera)
            else None,
        )

    def exposure_lux(self, state: WorldState, shot: Shot) -> float:
        """The camera's own, or else metered on small trial pictures."""
        if shot.camera.exposure_lux:
            return shot.camera.exposure_lux
        small = (64, max(round(64 * shot.size_px[1] / shot.size_px[0]), 2))
        trial = replace(
            shot, size_px=small, shadows=0, smooth_edges=False, camera=shot.camera.model_copy(update={"noise": 0.0})
        )
        lamps_lux = sum(light.candela.max() for light in shot.lights) / 30
        lux = max(float(shot.water.daylight_at(shot.position[2]).max() + lamps_lux), DARKEST_LUX)
        for _ in range(4):
            lux, before = metered_lux(self.color(state, trial, lux), lux), lux
            if 0.3 < lux / before < 2:
                break
        return lux

    def color(self, state: WorldState, shot: Shot, exposure_lux: float) -> Pixels:
        """Rows from the top, of red, green, blue and a byte that means nothing."""
        gl, eye, water, (width, height) = self._gl, shot.position, shot.water, shot.size_px
        far_m = water.horizon_m if eye[2] < 0 else max(water.horizon_m, shot.camera.max_range_m)
        view = View.perspective(np.zeros(3), shot.rotation, shot.slopes, far_m)
        lights = _that_matter(shot)
        time_s = state.tick * self._scenario.step_s
        with gl:
            gl.gc()
            props = [prop for prop in self._stage.props(state, eye, far_m) if prop.is_in(shot)]
            self._draw_solids_only()
            variant, shadow_matrices = self._cast_shadows(shot, lights, props)
            self._haze.write(haze_grid(shot, lights, state.silt, time_s))
            for unit, texture in enumerate(self._textures):
                texture.use(unit)
            values = self._values(state, shot, lights, view, exposure_lux) | {"shadow_matrix": shadow_matrices}
            drawn, read = _targets(shot.size_px, shot.smooth_edges)
            drawn.use()
            drawn.clear()
            beyond = [self._stage.surface] if -far_m < eye[2] < 0 else []
            ready = set()
            for prop in (*view.within(props, eye), *beyond, self._stage.open_water):
                shader = program(prop.material, *(() if prop.material >= Material.SURFACE else variant))
                shader.set(
                    {"wear": prop.wear, "tint": shot.tints.get(prop.object_id, _UNTINTED)}
                    | ({} if shader in ready else values)
                )
                ready.add(shader)
                prop.draw(shader, eye)
            self._draw_specks(shot, len(lights), values)
            if read is not drawn:
                gl.copy_framebuffer(read, drawn)
            pixels = np.empty((height, width, 4), np.uint8)
            read.read_into(pixels, components=4)
        return pixels

    def labels(self, state: WorldState, shot: Shot) -> tuple[NDArray[np.float32], NDArray[np.uint16]]:
        """Each pixel's range along its ray, infinite where nothing is within reach; and its object's id."""
        gl, eye, far_m = self._gl, shot.position, shot.camera.max_range_m
        view = View.perspective(np.zeros(3), shot.rotation, shot.slopes, far_m + 0.1)
        with gl:
            gl.gc()
            self._draw_solids_only()
            target = _label_target(shot.size_px)
            shader = program(Material.LABELS)
            target.use()
            target.clear()
            shader.set({"projection": view.matrix})
            for prop in view.within(self._stage.props(state, eye, far_m), eye):
                if prop.is_in(shot):
                    shader.set({"object_id": float(prop.object_id)})
                    prop.draw(shader, eye)
            labels = np.empty((*shot.size_px[::-1], 2), np.float32)
            target.read_into(labels, components=2, dtype="f4")
        seen = (labels[..., 1] > 0) & (labels[..., 0] <= far_m)
        return np.where(seen, labels[..., 0], np.float32(np.inf)), (np.rint(labels[..., 1]) * seen).astype(np.uint16)

    def _draw_solids_only(self) -> None:
        self._gl.enable_only(self._gl.DEPTH_TEST | self._gl.CULL_FACE)
        self._gl.front_face = "cw"  # since y is down

    def _cast_shadows(self, shot: Shot, lights: list[Light], props: list[Prop]) -> tuple[tuple[int, int, bool], Array]:
        """Returns which shader that calls for, and the matrix of each map."""
        eye = shot.position
        water = shot.water
        views = dict[int, View]()
        for slot, light in enumerate(lights[: shot.shadows]):
            slope = math.tan(min(0.75 * light.beam_rad, math.radians(62)))
            views[slot] = View.perspective(light.position - eye, light.rotation, (slope, slope), water.horizon_m)
        lamp_shadows = len(views)
        if shot.shadows and _sunlit(shot):
            views[MOST_SHADOWS] = View.sunlit(
                0.7 * _SUN_HALF_M * shot.rotation[:, 0], eye, water.sun, _SUN_HALF_M, _SUN_PX
            )
        matrices = np.zeros((MOST_SHADOWS + 1, 4, 4))
        shader = program(Material.SHADOW)
        for slot, view in views.items():
            matrices[slot] = view.matrix
            soft = shot.smooth_edges or slot == MOST_SHADOWS  # in software, this is a fifth of a frame's cost
            self._textures[slot].filter = (self._gl.LINEAR if soft else self._gl.NEAREST,) * 2
            self._shadows[slot].use()
            self._shadows[slot].clear()
            shader.set({"projection": view.matrix})
            for prop in view.within(props[:-1], eye):
                prop.draw(shader, eye)
        return (len(lights), lamp_shadows, MOST_SHADOWS in views), matrices

    def _values(
        self, state: WorldState, shot: Shot, lights: list[Light], view: View, exposure_lux: float
    ) -> dict[str, Any]:
        eye = shot.position
        water = shot.water
        grid = np.array(GRID)
        time_s = state.tick * self._scenario.step_s
        corner = self._specks_side_m * (0.38 * shot.rotation[:, 0] - 0.5)
        return _UNITS | {
            "projection": view.matrix,
            "extinction": water.extinction,
            "fading": water.fading,
            "daylight": float(water.daylight_lux),
            "sun": water.sun,
            "sea_from_above": 0.2 * water.daylight_lux * water.scattering / (water.extinction + water.fading),
            "sunny": water.sunny(eye[2]),
            "exposure": exposure_lux / np.array(shot.camera.white_balance),
            "bounce": 0.3 if self._scenario.site.floor == "tiles" else 0.0,
            "time": time_s % 1000.0,
            "eye_z": eye[2],
            "eye_xy": eye[:2] % _TEXTURES_REPEAT_M,
            "lamp_position": [light.position - eye for light in lights],
            "lamp_axis": [(*light.rotation[:, 0], light.focus) for light in lights],
            "lamp_candela": [light.candela for light in lights],
            "haze_scale": (grid - 1) / grid / (*shot.size_px, math.sqrt(water.horizon_m)),
            "haze_offset": 0.5 / grid,
            "grain": (math.sqrt(12) * shot.camera.noise, (self.seed + 1_000_003 * state.tick) % 2**24),
            "corner": corner,
            "drift": (self._drift_m_s * time_s - eye - corner) % self._specks_side_m,
            "side": self._specks_side_m,
            "focal": shot.camera.matrix(shot.size_px)[0, 0],
        }

    def _draw_specks(self, shot: Shot, lamps: int, values: dict[str, Any]) -> None:
        gl, shader = self._gl, program(Material.SPECKS, lamps)
        if count := round(_SPECKS * shot.water.particles):
            if lamps not in self._speck_arrays:
                self._speck_arrays[lamps] = gl.vertex_array(shader.handle, [(self._specks, "4f", "speck")])
            gl.enable_only(gl.DEPTH_TEST | gl.BLEND | gl.PROGRAM_POINT_SIZE)
            gl.blend_func = gl.ONE, gl.ONE_MINUS_SRC_COLOR  # a speck can only brighten
            shader.set(values)
            self._speck_arrays[lamps].render(gl.POINTS, vertices=count)


def _that_matter(shot: Shot) -> list[Light]:
    """The lamps that light what the camera looks at, or shine into it. The brightest few, in the order given."""
    probes = shot.position + _PROBES @ shot.rotation.T
    lux = np.reshape([light.lux_at(probes, shot.water) for light in shot.lights], (-1, len(probes)))
    shares = (lux / (lux.sum(axis=0) + shot.water.daylight_at(shot.position[2]).min() + 1e-3)).max(axis=1, initial=0.0)
    return [shot.lights[index] for index in sorted(np.argsort(-shares)[:MOST_LIGHTS]) if shares[index] > 0.03]


def _is_inside(vehicle: Vehicle, camera: Camera) -> bool:
    """Of a hull whose frame and equipment are only made up to fill its box."""
    made_up = not (vehicle.parts or vehicle.drawn_as or camera.link)
    return made_up and bool((2 * np.abs(np.subtract(camera.position_m, vehicle.center_m)) <= vehicle.size_m).all())


def _sunlit(shot: Shot) -> bool:
    return shot.water.sunny(shot.position[2]) > 0.12 and shot.water.daylight_at(shot.position[2]).max() > DARKEST_LUX


@lru_cache(maxsize=1)
def _patterns() -> list[Any]:
    gl = opengl()
    made = [gl.texture((textures.SIDE,) * 2, 4, pattern()) for pattern in (textures.seabed, textures.steel)]
    for texture in made:
        texture.build_mipmaps()
        texture.filter = gl.LINEAR_MIPMAP_NEAREST, gl.LINEAR
    return made


@lru_cache(maxsize=8)
def _targets(size_px: tuple[int, int], smooth_edges: bool) -> tuple[Any, Any]:
    """The one to draw into, and the one to read from."""
    gl = opengl()
    samples = min(4, gl.max_samples) if smooth_edges else 0
    drawn = gl.framebuffer(gl.renderbuffer(size_px, samples=samples), gl.depth_renderbuffer(size_px, samples=samples))
    return drawn, gl.framebuffer(gl.renderbuffer(size_px)) if samples else drawn


@lru_cache(maxsize=4)
def _label_target(size_px: tuple[int, int]) -> Any:
    gl = opengl()
    return gl.framebuffer(gl.renderbuffer(size_px, 2, dtype="f4"), gl.depth_renderbuffer(size_px))
