"""The public messages, from and to arrays."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rov_sim_core.arrays import Array
from rov_sim_core.signals import NODE_COLUMNS
from rov_sim_core.wire import topics
from rov_sim_core.wire.cdr import encode, header, message, stamp

WORLD_FRAME = "map"
OK, WARN = 0, 1

Transform = tuple[str, str, ArrayLike, ArrayLike]
"""Parent, child, position and quaternion."""

_FLOAT32 = 7
_EXACT = np.zeros(36)


def _floats(values: ArrayLike) -> list[float]:
    return list(np.asarray(values, dtype=float).tolist())


def vector(values: ArrayLike) -> Any:
    return message("geometry_msgs/msg/Vector3", *_floats(values))


def point(values: ArrayLike) -> Any:
    return message("geometry_msgs/msg/Point", *_floats(values))


def _quaternion(values: ArrayLike) -> Any:
    return message("geometry_msgs/msg/Quaternion", *_floats(values))


def pose(position: ArrayLike, quaternion: ArrayLike) -> Any:
    return message("geometry_msgs/msg/Pose", point(position), _quaternion(quaternion))


def _six(type_name: str, values: Array) -> Any:
    return message(type_name, vector(values[:3]), vector(values[3:]))


def xyz(*vectors: Any) -> tuple[float, ...]:
    return tuple(part for one in vectors for part in (one.x, one.y, one.z))


def clock(time_ns: int) -> bytes:
    return encode(topics.CLOCK.type, stamp(time_ns))


def odometry(time_ns: int, frame: str, body_pose: Array, twist: Array) -> bytes:
    return encode(
        "nav_msgs/msg/Odometry",
        header(time_ns, WORLD_FRAME),
        frame,
        message("geometry_msgs/msg/PoseWithCovariance", pose(body_pose[:3], body_pose[3:]), _EXACT),
        message("geometry_msgs/msg/TwistWithCovariance", _six("geometry_msgs/msg/Twist", twist), _EXACT),
    )


def read_odometry(odometry: Any) -> tuple[Array, Array]:
    """The pose and the twist."""
    body, twist = odometry.pose.pose, odometry.twist.twist
    return np.array([*xyz(body.position, body.orientation), body.orientation.w]), np.array(
        xyz(twist.linear, twist.angular)
    )


def acceleration(time_ns: int, frame: str, values: Array) -> bytes:
    return encode("geometry_msgs/msg/AccelStamped", header(time_ns, frame), _six("geometry_msgs/msg/Accel", values))


def wrench(time_ns: int, frame: str, values: Array) -> bytes:
    return encode(topics.WRENCH, header(time_ns, frame), _six("geometry_msgs/msg/Wrench", values))


def joint_state(time_ns: int, names: Sequence[str], position: Array, velocity: Array, effort: Array) -> bytes:
    return encode(topics.JOINT_STATE, header(time_ns, ""), list(names), position, velocity, effort)


def transforms(time_ns: int, poses: Iterable[Transform]) -> bytes:
    stamped = [
        message(
            "geometry_msgs/msg/TransformStamped",
            header(time_ns, parent),
            child,
            message("geometry_msgs/msg/Transform", vector(position), _quaternion(quaternion)),
        )
        for parent, child, position, quaternion in poses
    ]
    return encode(topics.TF.type, stamped)


def tether_cloud(time_ns: int, nodes: Array) -> bytes:
    """The `NODE_COLUMNS` as float32, which is what RViz and PCL read."""
    return encode(
        "sensor_msgs/msg/PointCloud2",
        header=header(time_ns, WORLD_FRAME),
        height=1,
        width=len(nodes),
        fields=[message("sensor_msgs/msg/PointField", name, 4 * i, _FLOAT32, 1) for i, name in enumerate(NODE_COLUMNS)],
        is_bigendian=False,
        point_step=4 * len(NODE_COLUMNS),
        row_step=4 * nodes.size,
        data=nodes.astype("<f4").view(np.uint8).ravel(),
        is_dense=True,
    )


def read_tether_cloud(cloud: Any) -> Array:
    return np.frombuffer(cloud.data.tobytes(), "<f4").reshape(-1, len(NODE_COLUMNS)).astype(float)


def joy(axes: Sequence[float], buttons: Sequence[int]) -> bytes:
    return encode(topics.JOY.type, header(0, "joy"), np.array(axes, np.float32), np.array(buttons, np.int32))


def diagnostics(time_ns: int, name: str, warnings: Sequence[str], values: Mapping[str, str]) -> bytes:
    status = message(
        "diagnostic_msgs/msg/DiagnosticStatus",
        WARN if warnings else OK,
        name,
        "\n".join(warnings) or "OK",
        "rov-sim",
        [message("diagnostic_msgs/msg/KeyValue", key, value) for key, value in values.items()],
    )
    return encode(topics.DIAGNOSTICS.type, header(time_ns, ""), [status])
