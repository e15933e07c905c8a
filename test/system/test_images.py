"""Cameras and sonars on the topics, and in bags."""

import json
import signal
from contextlib import suppress

import cv2
import numpy as np
import pytest
from pytest import approx

from bags import read_bag
from commands import result_of, session, wait_for
from markers import marker_pose
from ros_peer import latched, peer
from rov_sim import ScenarioError
from rov_sim.bags.reader import Bag

pytestmark = pytest.mark.xdist_group("sessions")
CAMERA = {"name": "front", "type": "camera", "position_m": [0.3, 0, 0], "rate_hz": 2, "latency_s": 0.1}
SONAR = {"name": "sonar", "type": "imaging_sonar", "rate_hz": 2, "max_range_m": 10}
HULL = {"mass_kg": 10.25, "volume_m3": 0.01, "inertia_kg_m2": [1, 1, 1], "sensors": [CAMERA, SONAR]}
WORLD = {
    "schema_version": 1,
    "kind": "scenario",
    "ocean": {"depth_m": 5},
    "site": {"structures": [{"name": "tag", "marker_m": {"side": 0.4, "aruco_id": 23}, "position_m": [2.3, 0.4, 1.2]}]},
    "vehicles": [{"model": HULL, "position_m": [0, 0, -4]}],
}


@pytest.mark.ros
def test_a_ros_user_recovers_a_markers_pose_from_the_published_image_and_camera_info(tmp_path):
    from rclpy.qos import qos_profile_sensor_data
    from sensor_msgs.msg import CameraInfo, Image, LaserScan
    from std_msgs.msg import String

    (tmp_path / "s.yaml").write_text(json.dumps(WORLD))
    options = ("--headless", "--pilot", "idle", "--record", "bag", "--record-images")
    with session(tmp_path, "run", "s.yaml", *options) as running, peer() as user:
        images, ids = (
            user.listen(Image, f"/rov/front/{name}", qos_profile_sensor_data) for name in ("image_raw", "object_ids")
        )
        infos, scans = user.listen(CameraInfo, "/rov/front/camera_info"), user.listen(LaserScan, "/rov/sonar/scan")
        names = user.listen(String, "/object_names", latched())
        user.spin_until(lambda: len(images) > 5 and ids and scans and names, "images")
        assert running.finish(signal.SIGINT)[0] == 0
    image = images[-2]
    info = next(info for info in infos if info.header == image.header)
    assert (image.encoding, image.header.frame_id, image.header.stamp.nanosec % 500_000_000) == (
        "rgb8",
        "front_optical",
        0,
    )
    assert len(images) > 0.6 * sum(one.header.stamp.sec >= images[0].header.stamp.sec for one in infos)
    found, place, _ = marker_pose(np.reshape(image.data, (image.height, image.width, 3)), info.k.reshape(3, 3), 0.4)
    assert (found, np.linalg.norm(place - [-0.4, -0.2, 2]) < 0.02 * 2.05) == ([23], True)
    u, v, w = info.k.reshape(3, 3) @ place
    assert (
        json.loads(names[0].data)[np.frombuffer(ids[-1].data, "<u2").reshape(480, 640)[int(v / w), int(u / w)]] == "tag"
    )
    beam = round((np.arctan2(0.4, 2.3) - scans[-1].angle_min) / scans[-1].angle_increment)
    assert scans[-1].ranges[beam] == approx(np.hypot(2.3, 0.4), abs=0.03)
    assert len(read_bag(tmp_path / "bag")["/rov/front/image_raw/compressed"]) > 3


def has_an_image(folder):
    with suppress(ScenarioError):
        return any("image_raw" in topic.name for topic, _, _ in Bag(folder).messages())


def test_images_go_into_a_bag_only_on_request_and_change_nothing_else(tmp_path):
    (tmp_path / "s.yaml").write_text(json.dumps(WORLD))
    options = ("run", tmp_path / "s.yaml", "--headless", "--in-process", "--pilot", "idle", "--record")
    with session(tmp_path, *options, "with", "--record-images") as running:
        wait_for(lambda: has_an_image(tmp_path / "with"), "images")
        first = running.finish(signal.SIGINT)[1]
    second = result_of(*options, tmp_path / "without", "--speed", "max", "--duration", first["sim_time_s"])
    assert first["state_digest"] == second["state_digest"]
    assert not any("image" in topic for topic in read_bag(tmp_path / "without"))
    jpeg = read_bag(tmp_path / "with")["/rov/front/image_raw/compressed"][-1][1]
    assert marker_pose(cv2.imdecode(jpeg.data, cv2.IMREAD_COLOR), np.eye(3), 0.4)[0] == [23]
    assert result_of("replay", tmp_path / "with", "--verify")["identical"]


@pytest.mark.parametrize("runner", [["--in-process"], pytest.param([], marks=pytest.mark.ros)])
def test_at_top_speed_a_bag_has_images_from_the_start_and_every_frame_is_sent_or_counted(tmp_path, runner):
    (tmp_path / "s.yaml").write_text(json.dumps(WORLD))
    options = ("--headless", "--speed", "max", "--duration", 20, "--record-images", "--record", tmp_path / "bag")
    frames, bag = result_of("run", tmp_path / "s.yaml", *options, *runner)["frames"], read_bag(tmp_path / "bag")
    for name, topic, due in (("front", "image_raw/compressed", 40), ("sonar", "scan", 41)):
        held = bag[f"/rov/{name}/{topic}"]
        assert frames[f"rov/{name}"] == {"sent": len(held), "dropped": due - len(held)}
        assert (held[0][1].header.stamp.sec, held[0][1].header.stamp.nanosec) == (0, 0)
    for time_s, image in bag["/rov/front/image_raw/compressed"]:
        assert time_s - image.header.stamp.sec - image.header.stamp.nanosec / 1e9 > 0.1 - 1e-6
