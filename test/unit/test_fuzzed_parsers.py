"""Our own parsers, on whatever comes. `--hypothesis-profile fuzz` tries 5,000 fresh cases of each."""

import json
import select
import signal
import socket
import struct
from contextlib import closing
from dataclasses import fields
from typing import get_args

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from commands import session
from rov_sim import Command, ScenarioError
from rov_sim.catalog import load_scenario
from rov_sim.inspection import inspect
from rov_sim.ports.ardusub import _Autopilot
from rov_sim_core.address import Address
from rov_sim_files.fault import Fault, FaultType
from rov_sim_files.order import Order, SetPose
from rov_sim_files.table import read_tables
from rov_sim_import.wamit import read_periods
from socket_client import LISTENING, Client, port_of

pytestmark = [pytest.mark.xdist_group("fuzz"), pytest.mark.filterwarnings("error::RuntimeWarning")]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


NUMBERS = st.floats() | st.integers() | st.floats(-2, 2) | st.sampled_from([0, 1, -1, 1e15, -1e15, 10**400])
NAMES = st.sampled_from(["rov", "right_elbow", "front", "dvl", "imu", "sonar", "\ud800", ""]) | st.text(max_size=5)
LISTS = st.sampled_from([1, 2, 3, 6, 8]).flatmap(lambda size: st.lists(NUMBERS, min_size=size, max_size=size))
VALUES = st.recursive(
    NUMBERS | LISTS | NAMES | st.booleans() | st.none(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner, max_size=2),
    max_leaves=3,
)


def keyed(keys, values=VALUES, most=2):
    return st.dictionaries(st.sampled_from(sorted(keys)), values, max_size=most)


def typed(kinds, contents):
    return st.builds(lambda kind, content: content | {"type": kind}, st.sampled_from(kinds), contents)


# Left out is what ends a session or holds it up by design: a push of any size, `end`, and very many steps.
PUSHES = {"acceleration", "external_wrench"}
FAULTS = typed(get_args(FaultType), keyed(Fault.model_fields))
REQUESTS = st.one_of(
    typed(["command"], keyed({one.name for one in fields(Command)} - PUSHES)),
    typed(["order"], keyed({*Order.model_fields} - {"end", "step", "pause", "rewind_to_s"}, most=1)),
    typed(["order"], keyed({"fault", "clear"}, FAULTS, 1) | keyed({"set_pose"}, keyed(SetPose.model_fields), 1)),
    typed(["thruster", "state", "hello", "other"], keyed({"address", "power", "id", "version", "token"}, most=3)),
).map(lambda content: json.dumps(content).encode()) | st.binary().map(lambda data: b"{" + data.replace(b"\n", b""))


@pytest.fixture(scope="module")
def client(folder):
    options = "--no-record", "--speed", "max", "--lock-step", "socket", "--lock-step-timeout", 600
    with session(folder, "run", *LISTENING, *options) as running, closing(Client(port_of(running))) as joined:
        yield joined
        assert running.finish(signal.SIGINT)[0] == 0


@given(st.lists(REQUESTS, min_size=1, max_size=4))
def test_the_socket_answers_each_line_and_the_dive_goes_on(client, lines):
    assert client.ask("reset")["time_s"] == 0
    for line in lines:
        client.socket.sendall(line + b"\n")
        reply = client.read()
        assert reply["type"] in ("ok", "state") or (reply["message"] and not reply["closing"])
        assert None not in client.ask("step", ticks=2)["truth"]["position_m"]


@pytest.fixture(scope="module")
def autopilot():
    own = _Autopilot(0, load_scenario("pool").vehicles[0], Address("127.0.0.1", 0, None))
    with own.socket, socket.socket(type=socket.SOCK_DGRAM) as sender:
        sender.connect(own.socket.getsockname())
        yield own, sender


@given(
    st.sampled_from([18458, 29569]) | st.integers(0, 65535),
    st.integers(0, 2**32 - 1),
    st.lists(st.integers(0, 65535) | st.integers(1100, 1900), min_size=32, max_size=32),
    st.sampled_from([40, 72]) | st.integers(0, 300),
)
def test_only_a_whole_ardusub_packet_drives_the_thrusters(autopilot, magic, count, pulses_us, size):
    (own, sender), packet = autopilot, struct.pack("<HHI32H228x", magic, 400, count, *pulses_us)[:size]
    own.count = own.demand = None
    sender.send(packet)
    select.select([own.socket], [], [], 5)
    own.listen()
    assert (own.demand is not None) == ((magic, size) in ((18458, 40), (29569, 72)))
    for value, pulse_us in zip(own.demand.values if own.demand else (), pulses_us, strict=False):
        assert -1 <= value <= 1
        assert not 1100 <= pulse_us <= 1900 or value == approx((pulse_us - 1500) / 400)


@st.composite
def spoiled(draw, text):
    """With a few stretches replaced by what does not belong there."""
    odd = ["", "\n", ",", ";", '"', "\t", " ", "-", ".", "0", "nan", "inf", "1e308", "1e-320", "-1", "\r", "9" * 30]
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(text)))
        new = draw(st.sampled_from(odd) | st.text(st.characters(codec="utf-8"), max_size=3))
        text = text[:start] + new + text[start + draw(st.integers(0, 6)) :]
    return text


TABLES = [
    "PWM (us),Voltage (V),Force (Kg f)\n1100,16,-4.07\n1300,16,-1.44\n1500,16,0\n1700,16,1.82\n1900,16,5.25\n",
    "Time (s);Depth (m);Speed (m/s);Direction (deg)\n0;0;0,5;90\n0;12,5;0,25;180\n9;0;0,4;80\n9;12,5;0,2;170\n",
    "depth_m\tdensity_kg_m3\n0\t1020.5\n40\t1027.25\n",
    "Easting,Northing,Elevation\n" + "".join(f"{x},{y},{-20 - x / 8}\n" for x in (-40, 0, 40) for y in (-40, 0, 40)),
    "time_s,x_m,y_m,z_m\n0,0,0,-1\n1,0.5,0,-1\n2,1,0,-1.5\n",
]
WAMIT = "".join(f" {period:.6E} {i:5} {i:5} {0.1 * i:.6E}\n" for period in (-1, 0) for i in range(1, 7))


@pytest.mark.parametrize(
    ("name", "texts"),
    [("table.csv", st.sampled_from(TABLES).flatmap(spoiled)), ("hull.1", spoiled(WAMIT))],
    ids=["table", "wamit"],
)
@given(data=st.data())
def test_a_spoiled_file_gives_finite_facts_or_an_error_that_names_it(folder, name, texts, data):
    (folder / name).write_bytes(data.draw(texts.map(str.encode) | st.binary()))
    try:
        facts = inspect(str(folder / name))[0]
    except ScenarioError as error:
        assert name in str(error)
    else:
        assert json.dumps(facts, allow_nan=False)


@given(
    st.lists(st.lists(st.floats(-1e9, 1e9), min_size=3, max_size=3), min_size=1, max_size=6),
    st.sampled_from([(",", "."), (";", "."), (";", ","), ("\t", "."), ("\t", ","), (" ", ".")]),
    st.sampled_from(["{:.17e}", "{:.17E}", "{!r}", "{:+.9f}"]),
    st.sampled_from(["", "Trial 3 of 2026\n\n"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig"]),
)
def test_a_table_gives_its_numbers_back_or_says_that_a_comma_is_doubtful(folder, rows, marks, form, title, end, codec):
    lines = [marks[0].join(form.format(value).replace(".", marks[1]) for value in row) for row in rows]
    text = title + "\n".join([marks[0].join("abc"), *lines, ""])
    (folder / "t.txt").write_bytes(text.replace("\n", end).encode(codec))
    try:
        assert read_tables(folder / "t.txt")[0].values == approx(np.array(rows), abs=1e-9, rel=1e-15)
    except ScenarioError as error:
        assert "may mark decimals or thousands" in str(error)


@given(st.lists(st.floats(-1e3, 1e3), min_size=36, max_size=36), st.permutations(range(36)))
def test_wamits_terms_land_in_their_places_in_any_order(folder, terms, order):
    rows = [f"  0.000000E+00 {k // 6 + 1:5} {k % 6 + 1:5} {terms[k]:14.6E}\n" for k in order]
    (folder / "w.1").write_text(" WAMIT Numeric Output -- Filename  w.1  25-Dec-2026  12:00:00\n" + "".join(rows))
    assert read_periods(folder / "w.1")[0.0].ravel() == approx(terms, rel=1e-6, abs=1e-90)
