"""Files past a limit are refused within little time and memory. None runs code, or writes anywhere."""

import json
import os
import struct
import subprocess
import sys
import zipfile

import pytest
import trimesh
import zstandard
from mcap.writer import Writer

from bags import changed_bag
from builders import hull, scenario, section
from commands import rov_sim
from rov_sim import ScenarioError
from rov_sim.inspection import inspect
from rov_sim_messages.wire import topics

CAPPED = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
from rov_sim import ScenarioError
from rov_sim.inspection import inspect
def refusal(name):
    try:
        inspect(name)
    except ScenarioError as error:
        return str(error)
print(json.dumps({name: refusal(name) for name in sys.argv[1:]}))
"""
XACRO = '<robot name="r" xmlns:xacro="http://www.ros.org/wiki/xacro"><link name="${{{}}}"/></robot>'


def world(content):
    return json.dumps({"schema_version": 1, "kind": "scenario"} | content).encode()


def sparse(size, start=b""):
    def write(path):
        path.write_bytes(start)
        os.truncate(path, size)

    return write


def one_mesh_many_times(path):
    scene = trimesh.Scene()
    scene.add_geometry(trimesh.creation.icosphere(5), geom_name="ball")
    for number in range(3000):
        scene.graph.update(frame_to=f"copy{number}", geometry="ball")
    scene.export(path)


def workbook_of_zeros(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(60_000_000))


def bag_of_zeros(path):
    """Its chunk says that it is small, and unpacks to 4 GiB."""
    frame = b"\x28\xb5\x2f\xfd\xc0\x50" + struct.pack("<Q", 2**32) + b"\x02\x00\x10\x00" * 32767 + b"\x03\x00\x10\x00"
    assert zstandard.frame_content_size(frame) == 2**32
    chunk = struct.pack("<QQQII4sQ", 0, 0, 100, 0, 4, b"zstd", len(frame)) + frame
    path.write_bytes(b"\x89MCAP0\r\n" + struct.pack("<BQ8x", 1, 8) + struct.pack("<BQ", 6, len(chunk)) + chunk)


CAMERA = {"type": "camera", "name": "eye", "size_px": [100_000, 100_000]}
LINE = {"top_m": [0, 0, -495], "segments": 10**9, "sections": [section(9)]}
PAST_A_LIMIT = {
    "large.yaml": (sparse(10**10), "limit of 500 kB"),
    "nested.yaml": (b"a: " + b"[" * 100_000, "nested more than 30 deep"),
    "aliases.yaml": (
        b"a0: &a0 [1]\n" + b"".join(b"a%d: &a%d [%s]\n" % (i + 1, i + 1, b"*a%d, " % i * 9) for i in range(20)),
        "aliases are expanded",
    ),
    "segments.yaml": (world(scenario(hull(), tether=LINE)), "less than or equal to 5000"),
    "vehicles.yaml": (
        world({"vehicles": [{"name": f"v{i}", "model": "work-class"} for i in range(5000)]}),
        "limit is 32",
    ),
    "image.yaml": (world(scenario(hull(sensors=[CAMERA]))), "4096"),
    "rate.yaml": (world(scenario(hull(sensors=[{"type": "imu", "name": "imu", "rate_hz": 1e6}]))), "rate_hz"),
    "large.stl": (sparse(10**10), "limit of 200 MB"),
    "triangles.stl": (sparse(84 + 50 * 3_900_000, struct.pack("<80xI", 3_900_000)), "limit of 2,000,000 triangles"),
    "instances.glb": (one_mesh_many_times, "limit of 2,000,000 triangles"),
    "large.csv": (sparse(10**10), "limit of 50,000 kB"),
    "cells.csv": (b"1," * 9999 + b"1\n" + b"1,1\n" * 1000, "limit of 6,000,000 cells"),
    "packed.xlsx": (workbook_of_zeros, "limit of 50 MB"),
    "packed.mcap": (bag_of_zeros, "limit of 256 MiB"),
    "memory.xacro": (XACRO.format("'a' * 10**10").encode(), "memory"),
}


def test_each_file_past_a_limit_is_refused_and_all_within_a_gibibyte_and_a_minute(tmp_path):
    for name, (content, _) in PAST_A_LIMIT.items():
        content(tmp_path / name) if callable(content) else (tmp_path / name).write_bytes(content)
    command, threads = [sys.executable, "-c", CAPPED, *PAST_A_LIMIT], {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | threads, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    for name, said in json.loads(done.stdout).items():
        assert said.startswith(name)
        assert PAST_A_LIMIT[name][1] in said


@pytest.mark.parametrize(
    "way_in",
    [
        "__import__('os')",
        "xacro.load_yaml.__globals__['os']",
        "(lambda f, v, t: (lambda d: v(t(d))['__get__'](d, f))(v(t(f))['__globals__'])['os'])"
        "(xacro.load_yaml, python['vars'], python['type'])",
    ],
    ids=["import", "attribute", "by name"],
)
def test_xacro_reaches_no_interpreter(tmp_path, way_in):
    (tmp_path / "r.xacro").write_text(XACRO.format(f"{way_in}.mkdir('{tmp_path}/made')"))
    with pytest.raises(ScenarioError, match=r"r\.xacro"):
        inspect(str(tmp_path / "r.xacro"))
    assert not (tmp_path / "made").exists()


def test_the_names_in_a_bag_are_neither_run_nor_written_to(tmp_path):
    """rosbags makes Python of each message's definition."""
    code = f"open('{tmp_path}/made','w')"
    definitions = [
        (f"a/msg/A({code}):pass#", "int32 x"),
        (f'a/msg/B\n"""\n{code}\n"""', "int32 x"),
        ("a/msg/C", f"string S='''+str({code})+'''\nint32 x"),
        ("a/msg/D", f"int32 x;{code}"),
        ("a/msg/E", f"a/F x\n{'=' * 80}\nMSG: a/F({code})\nint32 y"),
    ]
    (tmp_path / "in").mkdir()
    with (tmp_path / "in/b.mcap").open("wb") as file:
        writer = Writer(file)
        writer.start()
        for number, (name, text) in enumerate([*definitions, ("std_msgs/msg/Int32", "int32 data")]):
            schema = writer.register_schema(name, "ros2msg", text.encode())
            writer.add_message(writer.register_channel(f"/../../made{number}", "cdr", schema), 0, b"\0\1" + bytes(6), 0)
        writer.finish()
    assert rov_sim("export", "b.mcap", "-o", "t.csv", cwd=tmp_path / "in").returncode == 0
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["b.mcap", "in", "t.csv"]


def test_a_bags_own_name_cannot_steer_where_a_take_over_is_recorded(tmp_path):
    bag = changed_bag(
        "v1/bag", tmp_path / "bag", topics.MANIFEST, lambda content: content.update(name="../../elsewhere")
    )
    (tmp_path / "here").mkdir()
    options = "--take-over", 0.1, "--duration", 0.1, "--headless", "--in-process"
    assert rov_sim("replay", bag, *options, cwd=tmp_path / "here").returncode == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bag", "here"]
    assert len(list(tmp_path.glob("here/bags/*/*.mcap"))) == 1
