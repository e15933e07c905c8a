"""A thruster's curve from its maker's table."""

import re
from pathlib import Path

import numpy as np

from rov_sim_core.arrays import Array, Indices
from rov_sim_core.errors import ScenarioError
from rov_sim_core.files.document import Library
from rov_sim_core.files.fields import FieldError
from rov_sim_core.files.importing import Keys
from rov_sim_core.files.table import Table, read_tables
from rov_sim_core.files.thruster import MOST_POINTS, NEUTRAL_PWM_US, PWM_SPAN_US, ThrustTableSource

NEWTONS = {"kgf": 9.80665, "gf": 0.00980665, "lbf": 4.4482216152605, "n": 1.0}
_SPELLINGS = {"kgf": r"kg ?f?", "gf": r"g ?f?|grams?", "lbf": r"lb ?[fs]?|pounds?", "n": r"n|newtons?"}
FORCE, _PULSE, _DEMAND, _VOLTS = r"force|thrust(?!er)", r"pwm|pulse|[uµμ]s\b", r"demand|throttle|command", r"volt|^v$"

Curve = tuple[Array, Array]
"""Demands from -1 to 1, rising, and thrusts in N."""


def table_keys(keys: Keys, library: Library) -> Keys:
    source = ThrustTableSource.model_validate(keys)
    assert source.file
    path = library.file(source.file)
    (curves, notes), volts = read_curves(path, source.force_unit), source.voltage_v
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
    for table in [table for table in tables if table.find(FORCE) is not None] or tables[:1]:
        forces = [index for index, name in enumerate(table.header) if re.search(FORCE, name) and "/" not in name]
        if not forces:
            raise table.error(
                "no column is headed Force or Thrust. Add a row of headings, such as: PWM (us), Force (N)"
            )
        by_voltage = {voltage: index for index in reversed(forces) if (voltage := _voltage_in(table.header[index]))}
        demands = _demands(table)
        if np.abs(demands).max() > 1.001:
            notes.append(
                f"{path.name}: full demand is 1100 and 1900 microseconds, so the rows beyond those are not used"
            )
        if len(forces) > 1 and not by_voltage:
            used = table.header[forces[0]]
            notes.append(
                f"{path.name}: of its columns of force, only {used!r} is used. Reverse goes in rows below neutral"
            )
        for voltage, index in (by_voltage or {0.0: forces[0]}).items():
            name = table.header[index].replace("_", " ")
            stated = next((key for key, words in _SPELLINGS.items() if re.search(rf"\b({words})\b", name)), None)
            if not (stated or unit):
                advice = f"Add {unit_key.format('kgf')}, or n, gf or lbf"
                raise table.error(f"the heading {table.header[index]!r} gives no unit. {advice}")
            if stated and unit and stated != unit:
                raise table.error(
                    f"the heading {table.header[index]!r} contradicts {unit_key.format(unit)}. Remove that"
                )
            thrusts = table.column(index, "the force") * NEWTONS[stated or unit or "n"]
            for volts, rows in _groups(table, voltage).items():
                if volts in curves:
                    raise ScenarioError(f"{table.label}: a second curve for the same voltage. Keep one in the file.")
                curves[volts] = _curve(table, demands, thrusts, rows)
    return curves, list(dict.fromkeys(notes))


def _voltage_in(text: str) -> float:
    found = re.search(r"(\d+(?:[.,]\d+)?)[ _]?v(?:olts?|dc)?(?![a-z])", text.lower())
    return float(found[1].replace(",", ".")) if found else 0.0


def _demands(table: Table) -> Array:
    pulse, demand = table.find(_PULSE), table.find(_DEMAND)
    if pulse is not None:
        values = (table.column(pulse, "the pulse width") - NEUTRAL_PWM_US) / PWM_SPAN_US
    elif demand is not None:
        values = table.column(demand, "the demand")
        values = values / (100 if "%" in table.header[demand] or np.abs(values).max() > 2 else 1)
    else:
        raise table.error("no column is headed PWM, Demand or Throttle. Name the one that the thrust depends on")
    for row in np.flatnonzero(np.abs(values) > 2):
        raise table.error("expected a pulse of about 1100 to 1900 microseconds, or a demand from -1 to 1", row)
    return values


def _groups(table: Table, voltage: float) -> dict[float, Indices]:
    """The rows at each voltage. A column that sags under load is one curve, at its highest value."""
    rows, column = np.arange(len(table.values)), table.find(_VOLTS)
    named = voltage or _voltage_in(table.sheet)
    if named or column is None:
        return {named or _voltage_in(" ".join(cell for cells in table.above for cell in cells)): rows}
    volts, demands = table.column(column, "the voltage"), _demands(table)
    if len(np.unique(demands)) == len(demands):
        return {round(float(volts.max()), 1): rows}
    return {float(level): rows[volts == level] for level in np.unique(volts)}


def _curve(table: Table, demands: Array, thrusts: Array, rows: Indices) -> Curve:
    rows = rows[np.argsort(demands[rows], kind="stable")]
    for row in rows[1:][np.diff(demands[rows]) == 0]:
        raise table.error("this pulse width or demand is in the table twice. Keep one row", row)
    demands, thrusts = demands[rows], thrusts[rows]
    if (thrusts >= 0).all():  # some makers print reverse thrust without its sign
        thrusts = thrusts * np.sign(demands)
    for row in rows[(demands * thrusts < 0) & (np.abs(thrusts) > 0.02 * np.abs(thrusts).max())]:
        raise table.error("thrust must be negative below neutral (1500 microseconds, or 0), and positive above", row)
    kept = np.unique(np.r_[np.clip(demands, -1, 1), 0.0])
    found = np.interp(kept, demands, thrusts)
    return kept, np.where(kept * found > 0, found, 0.0)  # a load cell's noise about neutral
