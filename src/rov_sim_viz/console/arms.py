"""The arm operator's panel."""

from rov_sim_viz.console.drawing import CAUTION, DIM, KEY, ON, RULE, TEXT, Pen
from rov_sim_viz.console.telemetry import Telemetry

WIDTH = 150.0
_MODES = {"joint": ("JOINT", None), "cartesian": ("CARTESIAN", KEY), "frozen": ("FROZEN", CAUTION)}


def draw_arms(pen: Pen, telemetry: Telemetry) -> None:
    """Down the right-hand side: each arm's mode, and where each joint is between its stops."""
    model, panel = telemetry.view.deployment.model, telemetry.world.panel
    left, top = pen.width - WIDTH + 10, 8.0
    positions = dict(zip(model.joints, telemetry.view.joints.tolist(), strict=True))
    pitch = min((pen.height - 6 - 34 * len(model.arms)) / max(len(positions), 1), 20.0)
    for arm in model.arms:
        selected = (panel.selected_arm or model.arms[0].name) == arm.name
        label, ink = _MODES[panel.arm_modes.get(arm.name, "joint")]
        pen.text(arm.name.upper()[:6], left, top + 3, 18, ON if selected else TEXT)
        pen.lamp(label, left + 52, top, 80, ink)
        top += 26
        for joint, name in zip(arm.joints, arm.joint_names, strict=True):
            low, high = joint.limits
            share = min(max((positions[name] - low) / (high - low), 0.0), 1.0)
            pen.text(joint.name.replace("_", " ")[:12], left, top, min(16, 1.3 * pitch), DIM)
            pen.box(RULE, left + 70, top + 3, 62, 4)
            pen.box(TEXT if 0.02 < share < 0.98 else CAUTION, left + 70 + 59 * share, top, 3, 10)
            top += pitch
        top += 8
