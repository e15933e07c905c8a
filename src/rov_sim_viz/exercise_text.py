"""An exercise's state in words, for the console and the viewer."""

from typing import Any

Status = dict[str, Any]
"""As `/session/status` has it."""


def clock(time_s: float) -> str:
    return "{}:{:02d}".format(*divmod(max(int(time_s), 0), 60))


def headline(status: Status, replay: bool) -> tuple[str, str] | None:
    """Why the clock stands still or how it ended, and what to do about that."""
    score, hold = status.get("score"), None if replay else status.get("hold")
    if hold == "briefing":
        return status.get("title", "Your controls"), "Press any key or move a stick to begin"
    if score and score["finished"]:
        ending = ". Esc ends the session" if hold == "finished" else ""
        return "Passed" if score["passed"] else "Not passed", score["reason"][:1].upper() + score["reason"][1:] + ending
    return ("Paused", "The instructor or a program has stopped the clock") if hold else None


def exercise_lines(status: Status, replay: bool) -> list[str]:
    if shown := headline(status, replay):
        return [f"{shown[0]}: {shown[1]}"]
    objectives = status.get("score", {}).get("objectives", ())
    return [f"Next: {one['name']}" for one in objectives if one["status"] == "open"][:2]
