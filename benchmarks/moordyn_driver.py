"""Steps an input file in MoorDyn, in a process that holds nothing of ours. It reads the end's path as JSON.

Usage: moordyn_driver.py INPUT_FILE RESULT_FILE
"""

import json
import sys
import time
from pathlib import Path

import moordyn

from memory import peak_memory_mb

asked = json.load(sys.stdin)
system = moordyn.Create(sys.argv[1])
moordyn.Init(system, asked["path"][0], [0.0] * 3)
line, forces, started = moordyn.GetLine(system, 1), [], time.process_time()
for step, (position, speed) in enumerate(zip(asked["path"], asked["speeds"], strict=False)):
    moordyn.Step(system, position, speed, step * asked["step_s"], asked["step_s"])
    forces.append([moordyn.GetLineNodeForce(line, node) for node in (0, asked["segments"])])
result = {"cpu_s": time.process_time() - started, "memory_mb": peak_memory_mb()}
Path(sys.argv[2]).write_text(json.dumps(result | {"forces": forces}))
