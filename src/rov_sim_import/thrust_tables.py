"""A thruster's curve from its maker's table."""

import math
import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from rov_sim_core.arrays import Array, Indices
from rov_sim_core.errors import ScenarioError
from rov_sim_core.fields import FieldError
from rov_sim_files import units
from rov_sim_files.columns import Column, Heading, unit_size
from rov_sim_files.document import Library
from rov_sim_files.importing import Keys
from rov_sim_files.table import Table, read_tables
from rov_sim_files.thruster import MOST_POINTS, NEUTRAL_PWM_US, PWM_SPAN_US, ThrustTableSource

FORCE_UNITS = ["kgf", "gf", "lbf", "n"]
FORCE = Column("Force or Thrust", "((static|bollard|measured|forward|thrust) )*(force|thrust)", units.FORCE)
PULSE = Column("PWM", "((esc|input) )*(pwm|pulse( ?width)?|signal)( (input|signal|value))*", units.PULSE)
DEMAND = Column("Demand or Throttle", "demand|throttle|command", units.FRACTION)
_VOLTS = Column("Voltage", "((supply|input|battery) )?(voltage|volts?)|v", units.VOLTAGE)
_A_VOLTAGE = re.compile(r"(?:(?<![a-z])at |@ ?)?(\d+(?:[.,]\d+)?)[ _]?v(?:olts?|dc)?(?![a-z])", re.IGNORECASE)
_NOISE = 0.02
"""The share of the greatest thrust that a load cell may show at neutral."""

Curve = tuple[Array, Array]
"""Demands from -1 to 1, rising, and thrusts in N."""


def table_keys(keys: Keys, library: Library) -> Keys:
    source = ThrustTableSource.model_validate(keys)
    assert source.file
    path = library.file(source.file)
    curves, notes = read_curves(path, source.force_unit)
    volts = source.voltage_v
    known = sorted(voltage for voltage in curves if voltage)
    if volts is None and len(curves) > 1:
        raise FieldError(f"{path.name} has curves for {', '.join(f'{v:g}' for v in known)} V. Add `voltage_v:`")
    if volts and not (known and known[0] <= volts <= known[-1]):
        has = f"has curves for {', '.join(f'{v:g}' for v in known)} V" if known else "names no voltage. Remove this"
        raise FieldError(f"{path.name} {has}", "voltage_v")
    weights = {v: np.interp(volts, known, np.equal(known, v)) for v in known} if volts else dict.fromkeys(curves, 1.0)
    demands = np.unique(np.concatenate([curves[v][0] for v, weight in weights.items() if weight]))
    if len(demands) > MOST_POINTS:
        demands = np.unique(np.r_[0.0, demands[np.linspace(0, len(demands) - 1, MOST_POINTS - 1).round().astype(int)]])
    thrusts = np.sum([weight * np.interp(demands, *curves[v]) for v, weight in weights.items()], axis=0)
    return {"demand": demands.tolist(), "thrust_n": thrusts.tolist(), "notes": notes}


def read_curves(
    path: Path, unit: str | None, unit_key: str = "`force_unit: {}`"
) -> tuple[dict[float, Curve], list[str]]:
    """By voltage, which is 0 where the file names none; and notes."""
    tables = read_tables(path)
    curves: dict[float, Curve] = {}
    notes: list[str] = []
    for table in [table for table in tables if has_thrust(table)] or tables[:1]:
        bare = _without_voltages(table)
        for name in table.names:
            if re.search(r"(reverse|astern|backward).*(thrust|force)|(thrust|force).*(reverse|astern)", name.lower()):
                raise table.error(f"{name!r} cannot be read. Give reverse thrust in rows of its own, below neutral")
        for line, note in table.notes.items():
            if table.lines[0] < line < table.lines[-1] and re.search(
                "reverse|astern|backward|forward|ahead", note.lower()
            ):
                advice = "Make the two one table, with reverse thrust in rows below neutral"
                raise ScenarioError(
                    f"{table.label}:{line}: a second table starts here, under a title of its own. {advice}."
                )
        by_voltage = {volts: i for i in reversed(FORCE.all_in(bare)) if (volts := _voltage_in(table.names[i]))}
        forces = by_voltage or {0.0: FORCE.index_in(bare)}
        demands = _demands(table)
        if np.abs(demands).max() > 1.001:
            notes.append(
                f"{path.name}: full demand is 1100 and 1900 microseconds, so the rows beyond those are not used"
            )
        for voltage, index in forces.items():
            thrusts = FORCE.read_at(bare, index, _newtons(bare, index, unit, unit_key))
            for volts, rows in _groups(table, voltage, demands).items():
                if volts in curves:
                    raise ScenarioError(f"{table.label}: a second curve for the same voltage. Keep one in the file.")
                curves[volts] = _curve(table, demands, thrusts, rows)
    return curves, list(dict.fromkeys(notes))


def has_thrust(table: Table) -> bool:
    return FORCE.is_hinted_in(_without_voltages(table))


def _without_voltages(table: Table) -> Table:
    return replace(table, names=[_A_VOLTAGE.sub("", name) for name in table.names])


def _newtons(table: Table, index: int, unit: str | None, unit_key: str) -> float:
    given = units.size_of(unit or "", units.FORCE)
    stated = unit_size(table, index, units.FORCE, given)
    if stated and given and not math.isclose(stated, given):
        raise table.error(f"the heading {table.names[index]!r} contradicts {unit_key.format(unit)}. Remove that")
    if size := stated or given:
        return size
    advice = f"Add {unit_key.format('kgf')}, or n, gf or lbf"
    raise table.error(f"the heading {table.names[index].lower()!r} gives no unit. {advice}")


def _voltage_in(text: str) -> float:
    found = _A_VOLTAGE.search(text)
    return float(found[1].replace(",", ".")) if found else 0.0


def _demands(table: Table) -> Array:
    pulse = PULSE
    for name in table.names:  # such as Throttle (us)
        stated = Heading.of(name).units(units.PULSE) if Heading.of(name).endings(DEMAND.names) else []
        if stated and units.size_of(stated[0], units.PULSE) and not PULSE.is_in(table):
            pulse = replace(PULSE, names=DEMAND.names)
    if pulse.is_in(table) or (pulse.is_hinted_in(table) and not DEMAND.is_in(table)):
        return (pulse.read(table) - NEUTRAL_PWM_US) / PWM_SPAN_US
    if not DEMAND.is_hinted_in(table):
        raise table.error("no column is headed PWM, Demand or Throttle. Name the one that the thrust depends on")
    index = DEMAND.index_in(table)
    values = DEMAND.read(table)
    if unit_size(table, index, units.FRACTION) is None and np.abs(values).max() > 10:
        values = values / 100
    for row in np.flatnonzero(np.abs(values) > 1.001):
        advice = "Give it from -1 to 1 or in %, or head it PWM if it is in microseconds"
        raise table.error(f"{table.names[index]!r} is past full demand. {advice}", row)
    return values


def _groups(table: Table, voltage: float, demands: Array) -> dict[float, Indices]:
    """The rows at each voltage. A column that sags under load is one curve, at its highest value."""
    rows = np.arange(len(table.values))
    named = voltage or _voltage_in(table.sheet)
    if named or not _VOLTS.is_in(table):
        return {named or _voltage_in(" ".join(cell for cells in table.above for cell in cells)): rows}
    volts = _VOLTS.read(table)
    if len(np.unique(demands)) == len(demands):
        return {round(float(volts.max()), 1): rows}
    return {float(level): rows[volts == level] for level in np.unique(volts)}


def _curve(table: Table, demands: Array, thrusts: Array, rows: Indices) -> Curve:
    rows = rows[np.argsort(demands[rows], kind="stable")]
    for row in rows[1:][np.diff(demands[rows]) == 0]:
        raise table.error("this pulse width or demand is in the table twice. Keep one row", row)
    demands, thrusts = demands[rows], thrusts[rows]
    pushing = np.abs(thrusts) > _NOISE * np.abs(thrusts).max()
    if demands[0] == 0 and pushing[0] and np.isclose(demands, 0.5)[~pushing].any():
        demands = 2 * demands - 1  # a throttle from 0 to 100 % that stops in the middle
    for row in rows[(demands == 0) & pushing]:
        advice = "Shift the PWM or the demand so that it stops there"
        raise table.error(f"there is thrust at neutral (1500 microseconds, or 0). {advice}", row)
    if (thrusts >= 0).all():  # some makers print reverse thrust without its sign
        thrusts = thrusts * np.sign(demands)
    for row in rows[(demands * thrusts < 0) & pushing]:
        raise table.error("thrust must be negative below neutral (1500 microseconds, or 0), and positive above", row)
    kept = np.unique(np.r_[np.clip(demands, -1, 1), 0.0])
    found = np.interp(kept, demands, thrusts)
    return kept, np.where(kept * found > 0, found, 0.0)  # a load cell's noise about neutral
