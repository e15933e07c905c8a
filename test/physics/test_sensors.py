import math
from typing import Literal, get_args

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation

import rov_sim
from bags import heard
from builders import RHO, START, G, fly, hull, scenario, simulation
from rov_sim.catalog import load_scenario
from rov_sim.engine.runner import Runner
from rov_sim.topics.feeds import feeds
from rov_sim_instruments.instrument import Instrument
from rov_sim_instruments.kinds.pressure import Pressure
from rov_sim_instruments.topics import SensorTopic
from rov_sim_messages.signals import SensorState
from rov_sim_messages.wire import cdr
from rov_sim_messages.wire.messages import xyz
from rov_sim_messages.wire.topics import vehicle_topics
from rov_sim_sensors.kinds import KINDS


def sensor(kind, **keys):
    return {"name": kind, "type": kind, "rate_hz": 50} | keys


def fitted(*sensors, **keys):
    return simulation(hull(sensors=sensors), **keys)


def above_the_seabed(height_m, **keys):
    return {"position_m": [0, 0, height_m - 1000]} | keys


def in_leaf(messages, leaf, vector):
    """As a TF user would get it."""
    turn = next(link.transform.rotation for link in messages["/tf_static"][0].transforms if link.child_frame_id == leaf)
    return Rotation.from_quat([*xyz(turn), turn.w]).inv().apply(vector)


def test_an_imu_at_rest_reads_plus_g_up_and_minus_g_in_its_down_frame():
    messages = heard(scenario(hull(sensors=[sensor("imu")])), 0.1)
    reading = messages["/rov/imu/data"][-1]
    assert reading.header.frame_id == "imu_link"
    assert xyz(reading.linear_acceleration) == approx([0, 0, 9.81])
    assert in_leaf(messages, "imu_link_fsd", xyz(reading.linear_acceleration)) == approx([0, 0, -9.81])


def test_nose_down_and_swinging_on_a_lever():
    tilted = fitted(sensor("imu"), rpy_deg=[0, 5, 0]).observe().sensors["imu"]
    assert tilted.linear_acceleration_m_s2 == approx([-0.855, 0, 9.773], abs=1e-3)
    swung = fitted(sensor("imu", position_m=[1, 0, 0]), angular_velocity_rad_s=[0, 0, 1]).step().sensors["imu"]
    assert swung.linear_acceleration_m_s2 == approx([-1, 0, 9.81], abs=1e-6)
    assert swung.angular_velocity_rad_s == approx([0, 0, 1])


def test_a_turned_mount_turns_every_reading_and_a_push_is_felt():
    mount, body = [180, 20, 90], [10, -15, 40]
    sim = fitted(sensor("imu", rpy_deg=mount), sensor("magnetometer", rpy_deg=mount), rpy_deg=body)
    readings = sim.step(rov_sim.Command(external_wrench=[20, 0, 0, 0, 0, 0])).sensors
    mount, body = (Rotation.from_euler("xyz", angles, degrees=True) for angles in (mount, body))
    assert readings["imu"].linear_acceleration_m_s2 == approx(
        (body * mount).inv().apply(body.apply([2, 0, 0]) + [0, 0, G]), abs=1e-6
    )
    assert (Rotation.from_quat(readings["imu"].quaternion_xyzw) * (body * mount).inv()).magnitude() < 1e-9
    assert readings["magnetometer"].magnetic_field_t == approx((body * mount).inv().apply([0, 2e-5, -4.5e-5]))


def test_a_sinking_imu_in_free_fall_reads_nothing():
    sim = simulation(hull(volume_m3=0, sensors=[sensor("imu")]))
    assert sim.step().sensors["imu"].linear_acceleration_m_s2 == approx([0, 0, 0], abs=1e-9)


def test_a_dvl_while_turning_in_a_current():
    turning = above_the_seabed(10.3, velocity_m_s=[1, 0, 0], angular_velocity_rad_s=[0, 0, 0.5])
    model = hull(sensors=[sensor("dvl", position_m=[-1, 0, -0.3])])
    world = scenario(model, ocean={"current_m_s": [0.2, 0.1, 0]}, **turning)
    dvl, messages = rov_sim.make(world).observe().sensors["dvl"], heard(world, 0)
    assert dvl.valid
    assert dvl.velocity_m_s == approx([1, -0.5, 0])
    assert dvl.water_velocity_m_s == approx([0.8, -0.6, 0])
    assert dvl.ranges_m == approx([11.547] * 4, abs=1e-3)
    assert dvl.altitude_m == approx(10)
    assert in_leaf(messages, "dvl_link_fsd", xyz(messages["/rov/dvl/twist"][0].twist.twist.linear)) == approx(
        [1, 0.5, 0]
    )


def test_out_of_range_is_invalid_not_zero():
    world = scenario(hull(sensors=[sensor("dvl"), sensor("altimeter")]), velocity_m_s=[1, 0, 0])
    readings, messages = rov_sim.make(world).observe().sensors, heard(world, 0.1)
    assert not readings["dvl"].valid
    assert np.isnan(readings["dvl"].velocity_m_s).all()
    assert readings["dvl"].water_velocity_m_s == approx([1, 0, 0])
    assert "/rov/dvl/twist" not in messages
    assert messages["/rov/altimeter"][0].range == math.inf


@pytest.mark.parametrize(("roll_deg", "beams"), [(0, 4), (20, 3), (60, 2)])
def test_a_dvl_keeps_lock_on_three_beams_but_not_on_two(roll_deg, beams):
    keys = above_the_seabed(10, rpy_deg=[roll_deg, roll_deg, 0], velocity_m_s=[0.3, -0.2, 0.1])
    dvl = fitted(sensor("dvl", max_range_m=14 if beams > 2 else 25), **keys).observe().sensors["dvl"]
    assert np.isfinite(dvl.ranges_m).sum() in ([beams] if beams > 2 else [1, 2])
    assert dvl.valid == (beams > 2)
    assert dvl.velocity_m_s == approx([0.3, -0.2, 0.1] if beams > 2 else [math.nan] * 3, nan_ok=True)


def test_an_altimeter_sees_a_slope_and_what_stands_on_it():
    slope = {"seabed": {"slope": [0.2, 0], "extent_m": 200}}
    beam = sensor("altimeter", beam_deg=0)
    assert fitted(beam, ocean=slope, position_m=[30, 5, -980]).observe().sensors["altimeter"].altitude_m == approx(
        14, abs=1e-4
    )
    site = {"structures": [{"name": "block", "box_m": [2, 2, 3], "position_m": [0, 0, 1.5]}]}
    assert fitted(beam, site=site, **above_the_seabed(8)).observe().sensors["altimeter"].altitude_m == approx(5)


def test_pressure_is_absolute_and_in_pascals():
    gauge = sensor("pressure", position_m=[0, 0, -0.5])
    for z_m, expected_pa in ((0.5, 101325), (3, 101325), (-9.5, 201877.5)):
        assert fitted(gauge, position_m=[0, 0, z_m]).observe().sensors["pressure"].pressure_pa == approx(expected_pa)
    messages = heard(scenario(hull(sensors=[gauge | {"noise_pa": 100}]), position_m=[0, 0, -9.5]), 0)
    assert messages["/rov/pressure"][0].variance == 10000
    assert messages["/rov/depth/pose"][0].pose.pose.position.z == approx(-10, abs=0.05)


def test_pressure_follows_the_density_and_the_waves():
    layered = {"density_profile": {"depth_m": [0, 1000], "density_kg_m3": [1020, 1040]}}
    assert fitted(sensor("pressure"), ocean=layered).observe().sensors["pressure"].pressure_pa == approx(
        101325 + 1025 * G * 500
    )
    waves = {"waves": {"type": "regular", "height_m": 0.4, "period_s": 6, "ramp_s": 0.01}}
    held = hull(1e9, volume_m3=0, inertia_kg_m2=[1e9] * 3, sensors=[sensor("pressure")])
    track = fly(simulation(held, ocean=waves, position_m=[0, 0, -5]), 6, external_wrench=[0, 0, 1e9 * G, 0, 0, 0])
    swing_pa = np.ptp([at.sensors["pressure"].pressure_pa for at in track])
    assert swing_pa == approx(RHO * G * 0.4 * math.exp(-5 * (math.tau / 6) ** 2 / G), rel=0.01)


def test_samples_come_at_their_rate_late_and_stamped_with_when_they_were_taken():
    sim = fitted(sensor("pressure", rate_hz=8, latency_s=0.3), velocity_m_s=[0, 0, 1])
    arrivals = {}
    for at in fly(sim, 10.3):
        if sample := at.sensors["pressure"]:
            arrivals.setdefault(sample.time_s, (at.time_s, sample.depth_m))
    assert len(arrivals) == 81
    for number, (taken_s, (arrived_s, depth_m)) in enumerate(arrivals.items()):
        assert -1e-9 < taken_s - number / 8 < 0.02
        assert (arrived_s, depth_m) == approx((taken_s + 0.3, 500 - taken_s))


def test_noise_over_a_long_run_matches_the_covariance_in_each_message():
    imu = sensor("imu", accel_noise_m_s2=0.03, gyro_noise_rad_s=0.002, orientation_noise_deg=0.2)
    sensors = [imu | {"accel_drift_m_s2": 0.03, "drift_time_s": 0.05}, sensor("magnetometer", noise_t=3e-7)]
    sensors += [sensor("pressure", noise_pa=100), sensor("altimeter", noise_m=0.05)]
    sensors += [
        sensor("dvl", noise_m_s=0.01, noise_m=0.04, dropout=0.1),
        sensor("usbl", noise_m=0.1, noise_per_range=0.002),
    ]
    messages = heard(
        scenario(hull(sensors=sensors), **above_the_seabed(10)), 100, only="/rov/(imu|pre|dep|alt|dvl/[twa]|usbl)"
    )

    def within(cells, size):
        return np.reshape(cells, (size, size))[:3, :3]

    cases = [
        (
            "imu/data",
            lambda m: (np.subtract(xyz(m.linear_acceleration), [0, 0, G]), within(m.linear_acceleration_covariance, 3)),
        ),
        ("imu/data", lambda m: (xyz(m.angular_velocity), within(m.angular_velocity_covariance, 3))),
        ("imu/data", lambda m: (2 * np.array(xyz(m.orientation)), within(m.orientation_covariance, 3))),
        (
            "imu/magnetometer",
            lambda m: (np.subtract(xyz(m.magnetic_field), [0, 2e-5, -4.5e-5]), within(m.magnetic_field_covariance, 3)),
        ),
        ("pressure", lambda m: ([m.fluid_pressure - 101325 - RHO * G * 990], [[m.variance]])),
        ("depth/pose", lambda m: ([m.pose.pose.position.z + 990], [[m.pose.covariance[14]]])),
        ("altimeter", lambda m: ([m.range - 10], [[m.variance]])),
        ("dvl/twist", lambda m: (xyz(m.twist.twist.linear), within(m.twist.covariance, 6))),
        ("dvl/water_twist", lambda m: (xyz(m.twist.twist.linear), within(m.twist.covariance, 6))),
        ("dvl/altitude", lambda m: ([m.range - 10], [[m.variance]])),
        ("usbl/pose", lambda m: (np.subtract(xyz(m.pose.pose.position), [0, 0, -990]), within(m.pose.covariance, 6))),
    ]
    for topic, read in cases:
        pairs = [pair for pair in map(read, messages[f"/rov/{topic}"]) if np.isfinite(pair[0]).all()]
        white = np.array([np.linalg.solve(np.linalg.cholesky(stated), error) for error, stated in pairs])
        ratio = white.T @ white / len(white)
        print(f"{topic}: {len(white)} samples, variance over stated {np.diag(ratio).round(3)}")
        assert ratio == approx(np.eye(len(ratio)), abs=0.08), topic  # four standard errors
    assert len(messages["/rov/dvl/twist"]) / 5001 == approx(0.9**4 + 4 * 0.1 * 0.9**3, abs=0.015)
    assert messages["/rov/dvl/water_twist"][0].twist.covariance[0] == approx(0.01**2)


def test_bias_is_drawn_for_each_run_and_drift_wanders_over_its_time():
    sim = fitted(sensor("pressure", bias_pa=200))
    biases = np.array([sim.reset(seed).sensors["pressure"].pressure_pa for seed in range(300)]) - 101325 - RHO * G * 500
    assert np.sqrt(np.mean(biases**2)) == approx(200, rel=0.12)
    assert fly(sim, 1)[-1].sensors["pressure"].pressure_pa == approx(biases[-1] + 101325 + RHO * G * 500)
    drift = np.array(
        [
            at.sensors["pressure"].depth_m - 500
            for at in fly(fitted(sensor("pressure", drift_pa=100, drift_time_s=0.2)), 200)
        ]
    )
    assert np.mean(drift[10:] * drift[:-10]) / np.mean(drift**2) == approx(1 / math.e, abs=0.08)


def test_a_usbl_has_outliers_and_gaps_and_a_structure_hides_it():
    beacon = sensor("usbl", noise_m=0.1, outliers=0.1, outlier_m=20, dropout=0.2)
    fixes = [at.sensors["usbl"] for at in fly(fitted(beacon), 60)]
    errors = np.array([np.linalg.norm(fix.position_m - START) for fix in fixes if fix.valid])
    assert (len(errors) / len(fixes), np.mean(errors > 1)) == approx((0.8, 0.1), abs=0.025)
    roof = {"structures": [{"name": "roof", "box_m": [4, 4, 0.2], "position_m": [0, 0, 6]}]}
    assert not fitted(sensor("usbl"), site=roof, **above_the_seabed(2)).observe().sensors["usbl"].valid


def test_each_sensor_has_its_own_seeded_stream_which_a_snapshot_keeps():
    noisy = sensor("pressure", noise_pa=50, drift_pa=50, latency_s=0.1)

    def depths(sim, name="rov"):
        return [(sim.step(), sim.observe(name).sensors["pressure"])[1] for _ in range(20)][5:]

    world = scenario(hull(sensors=[noisy]))
    world["vehicles"].append({"name": "other", "model": hull(sensors=[noisy]), "position_m": [5, 0, -500]})
    first = depths(sim := fitted(noisy))
    assert depths(fitted(sensor("imu", gyro_noise_rad_s=1), noisy)) == first
    assert depths(rov_sim.make(world), "other") != first
    saved, then = sim.snapshot(), depths(sim)
    sim.reset(seed=5)
    assert depths(sim) != first
    sim.restore(saved)
    assert depths(sim) == then


@pytest.mark.parametrize(
    ("sensors", "said"),
    [
        ([sensor("imu", rate_hz=200)], "runs at 200 Hz, and there are only 50 ticks a second"),
        ([sensor("gps")], "sensors[0].type: 'gps' is not valid here. Choose from: imu,"),
        ([{"name": "imu"}], "type is missing"),
        ([sensor("dvl", nosie_m_s=1)], "sensors[0].nosie_m_s: unknown key. Did you mean noise_m_s?"),
        ([sensor("dvl", max_range_m=0.01)], "must be above min_range_m"),
        ([sensor("imu", name="tether")], "taken by a topic or frame"),
        ([sensor("camera", size_px=[64000, 480])], "sensors[0].size_px[0]: must be less than or equal to 4096"),
        ([sensor("camera", link="elbow")], "there is no joint, or camera listed before this, called elbow"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_bad_sensor_is_refused_by_place_and_cause(sensors, said):
    with pytest.raises(rov_sim.ScenarioError) as refusal:
        load_scenario(scenario(hull(sensors=sensors)))
    assert said in str(refusal.value)


def test_a_kind_that_lacks_a_part_cannot_be_declared():
    with pytest.raises(TypeError, match=r"Bare lacks .*DRIFT_KEY, .*TOPICS, channels, kernels, sample, tells"):

        class Bare(Instrument):
            type: Literal["bare"]

    with pytest.raises(TypeError, match="Mute lacks the content of its topic data"):

        class Mute(Pressure):
            TOPICS = {"data": SensorTopic("{}", "sensor_msgs/msg/FluidPressure")}


@pytest.mark.parametrize("kind", [get_args(kind.model_fields["type"].annotation)[0] for kind in KINDS])
def test_every_kind_sends_each_of_its_topics_as_rosbags_would_encode_it(kind):
    world = load_scenario(scenario(hull(sensors=[sensor(kind)]), **above_the_seabed(10)))
    own = set(vehicle_topics(world)[0].sensors[kind].values())
    signals = Runner(world, 0).signals
    for feed in feeds(world, SensorState):
        if feed.topic in own:
            own.remove(feed.topic)
            data = feed.encode(0, signals[SensorState])
            assert cdr.encode(feed.topic.type, **fields_of(cdr.decode(feed.topic, data))) == data
    assert not own


def fields_of(message):
    return {name: value for name, value in vars(message).items() if name.islower() and name != "__msgtype__"}
