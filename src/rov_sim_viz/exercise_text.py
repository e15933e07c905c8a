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


def briefing_lines(status: Status) -> list[str]:
    if "score" not in status:
        return []
    time_s, opening = status["score"]["time_s"], []
    if time_s:
        opening = [f"Taken over at {clock(time_s)}, with {clock(status['time_limit_s'] - time_s)} to go."]
    return [*opening, *status["briefing"].splitlines(), "", *status.get("rules", ())]


def result_lines(status: Status) -> list[str]:
    """Once it is over: every point that was lost, and why."""
    score = status.get("score")
    if not (score and score["finished"]):
        return []
    lines = [f"{score['points']:g} of {score['most_points']:g} points."]
    if score.get("why_failed"):
        lines.append(f"Failed at {clock(score['time_s'])}: {score['why_failed']}.")
    for objective in score["objectives"]:
        if objective["status"] != "done":
            state = "Out of time" if objective["status"] == "missed" else "Not done"
            lines.append(f"{state}: {objective['name']} ({objective['points']:g} of {objective['most_points']:g}).")
    for penalty in score["penalties"]:
        why = f": {penalty['why']}" if penalty.get("why") else ""
        lines.append(f"-{penalty['points']:g} at {clock(penalty['time_s'])}, {penalty['name']}{why}.")
    return lines


def exercise_lines(status: Status, replay: bool) -> list[str]:
    if shown := headline(status, replay):
        return [f"{shown[0]}: {shown[1]}", *result_lines(status)]
    objectives = status.get("score", {}).get("objectives", ())
    return [f"Next: {one['name']}" for one in objectives if one["status"] == "open"][:2]
