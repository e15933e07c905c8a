"""An Open3D window that shows one mesh, specks, and flat pictures.

It uses Open3D's OpenGL viewer, which also runs on software rendering; the newer one needs Vulkan.
Open3D's own camera never moves. The scene is put into its frame instead, so that the pictures stay
fixed on the screen.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import open3d as o3d

from rov_sim_core.arrays import Array
from rov_sim_core.errors import RovSimError
from rov_sim_files.joystick import KEYS
from rov_sim_geometry.meshes import Mesh
from rov_sim_viz.camera import VERTICAL_FIELD_RAD, Camera
from rov_sim_viz.display import SYSTEM_LIBRARIES, Place
from rov_sim_viz.panels import Picture
from rov_sim_viz.scene import HORIZON_M

_NEAR_M = 0.08
_RELEASE, _PRESS = 0, 1
_GLFW_CODES = {
    "Space": 32,
    "Comma": 44,
    "Minus": 45,
    "Period": 46,
    "Equal": 61,
    "Escape": 256,
    "Enter": 257,
    "Tab": 258,
}
_GLFW_CODES |= {"Backspace": 259, "Right": 262, "Left": 263, "Down": 264, "Up": 265, "F1": 290, "F2": 291, "F3": 292}
_GLFW_CODES |= {"PrintScreen": 283}
_OPEN3DS_OWN_KEYS = (*"[]/;'\\`", "PrintScreen")


class Window:
    def __init__(self, title: str, place: Place, camera: Camera, on_key: Callable[[str, bool], None]) -> None:
        o3d.utility.set_verbosity_level(o3d.utility.VerbosityLevel.Error)
        self._camera = camera
        self._viewer = o3d.visualization.VisualizerWithKeyCallback()
        if not self._viewer.create_window(title, *place[2:], *place[:2]):
            raise RovSimError(
                "Open3D could not open a window: the display has no OpenGL 3.3. "
                f"On Debian or Ubuntu: sudo apt-get install {SYSTEM_LIBRARIES}"
            )
        options = self._viewer.get_render_option()
        options.light_on = False
        options.point_size = 2.0
        options.background_color = np.array([0.03, 0.18, 0.26])
        self._mesh = o3d.geometry.TriangleMesh.create_box()
        self._specks = o3d.geometry.PointCloud()
        self._specks.points = self._mesh.vertices
        self._viewer.add_geometry(self._mesh)
        self._viewer.add_geometry(self._specks)
        self._pictures: dict[str, Any] = {}
        self.size = (0, 0)
        self._mouse, self._dragging = (0.0, 0.0), set[int]()
        self._register(on_key)

    def fit(self) -> bool:
        """Set the projection for the window's size. Returns whether that size has changed."""
        control = self._viewer.get_view_control()
        lens = control.convert_to_pinhole_camera_parameters()
        width, height = size = lens.intrinsic.width, lens.intrinsic.height
        if size == self.size or min(size) < 1:
            return False
        self.size, focal = size, self._focal_px(height)
        lens.intrinsic.set_intrinsics(width, height, focal, focal, width / 2 - 0.5, height / 2 - 0.5)
        lens.extrinsic = np.eye(4)
        control.set_constant_z_near(_NEAR_M)
        control.set_constant_z_far(1.2 * HORIZON_M)
        control.convert_from_pinhole_camera_parameters(lens, allow_arbitrary=True)
        return True

    def set_scene(self, mesh: Mesh, specks: Array, speck_colors: Array) -> None:
        eye, turn = self._camera.eye, self._camera.rotation.T
        self._mesh.vertices = o3d.utility.Vector3dVector((mesh.vertices - eye) @ turn)
        self._mesh.vertex_colors = o3d.utility.Vector3dVector(mesh.colors)
        self._mesh.triangles = o3d.utility.Vector3iVector(mesh.triangles)
        self._specks.points = o3d.utility.Vector3dVector((specks - eye) @ turn)
        self._specks.colors = o3d.utility.Vector3dVector(speck_colors)
        self._viewer.update_geometry(self._mesh)
        self._viewer.update_geometry(self._specks)

    def set_picture(self, name: str, picture: Picture | None, left: int = 0, top: int = 0) -> None:
        """Put a picture on the screen, pixel for pixel, or take it off."""
        if old := self._pictures.pop(name, None):
            self._viewer.remove_geometry(old, reset_bounding_box=False)
        if picture is None:
            return
        picture = np.pad(picture, ((0, 0), (0, -picture.shape[1] % 4), (0, 0)), "edge")  # OpenGL's row alignment
        corners = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]])
        depth = 1.05 * _NEAR_M
        pixels = corners * picture.shape[1::-1] + (left, top) - np.array(self.size) / 2
        triangles = np.array([[0, 1, 2], [0, 2, 3]], np.int32)
        vertices = np.column_stack([pixels / self._focal_px(self.size[1]), np.ones(4)]) * depth
        quad = o3d.geometry.TriangleMesh(o3d.utility.Vector3dVector(vertices), o3d.utility.Vector3iVector(triangles))
        quad.triangle_uvs = o3d.utility.Vector2dVector(corners[triangles.ravel()])
        quad.triangle_material_ids = o3d.utility.IntVector([0, 0])
        quad.textures = [o3d.geometry.Image(picture)]
        self._viewer.add_geometry(quad, reset_bounding_box=False)
        self._pictures[name] = quad

    def draw(self) -> bool:
        """Draw a frame and take in the keys and mouse. Returns whether the window is still open."""
        self._viewer.update_renderer()
        return self.listen()

    def listen(self) -> bool:
        return bool(self._viewer.poll_events())

    def close(self) -> None:
        self._viewer.destroy_window()

    @staticmethod
    def _focal_px(height: int) -> float:
        return height / 2 / math.tan(VERTICAL_FIELD_RAD / 2)

    def _register(self, on_key: Callable[[str, bool], None]) -> None:
        def key_callback(key: str) -> Callable[[Any, int, int], bool]:
            def call(_: Any, action: int, modifiers: int) -> bool:
                if action in (_RELEASE, _PRESS):
                    on_key(key, action == _PRESS)
                return False

            return call

        def button(_: Any, which: int, action: int, modifiers: int) -> bool:
            (self._dragging.add if action == _PRESS else self._dragging.discard)(which)
            return False

        def move(_: Any, x: float, y: float) -> bool:
            if self._dragging:
                (self._camera.turn if 0 in self._dragging else self._camera.pan)(x - self._mouse[0], y - self._mouse[1])
            self._mouse = (x, y)
            return False

        def scroll(_: Any, sideways: float, clicks: float) -> bool:
            self._camera.zoom(clicks)
            return False

        for key in (*KEYS, "F1", "F2", "F3", "Escape", *_OPEN3DS_OWN_KEYS):
            self._viewer.register_key_action_callback(_GLFW_CODES.get(key) or ord(key[-1]), key_callback(key))
        self._viewer.register_mouse_button_callback(button)
        self._viewer.register_mouse_move_callback(move)
        self._viewer.register_mouse_scroll_callback(scroll)
