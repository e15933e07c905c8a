"""`design`."""

from pathlib import Path

from rov_sim_analysis.design.page import MOST_LAYOUTS, as_html
from rov_sim_analysis.design.study import Conditions, load_layout, study
from rov_sim_analysis.design.summary import sections
from rov_sim_cli.output import Report, refuse_overwrite, write_whole
from rov_sim_core.errors import ScenarioError
from rov_sim_import.progress import progress_bar


def design(names: list[str], output: Path | None, conditions: Conditions, force: bool, report: Report) -> None:
    if len(names) > MOST_LAYOUTS:
        raise ScenarioError(f"The limit is {MOST_LAYOUTS} layouts side by side. Name fewer.")
    if output and output.suffix.lower() != ".html":
        raise ScenarioError(f"{output}: this is written as HTML. End its name with .html.")
    if output:
        refuse_overwrite(output, force)
    studies = []
    for layout in [load_layout(name, conditions) for name in names]:
        with progress_bar(f"Flying the trials of {layout.label}") as progress:
            studies.append(study(layout, progress))
    if output:
        write_whole(output, as_html(studies).encode())
    report.fields |= studies[0].figures | {"layouts": [result.figures for result in studies]}
    report.fields["page"] = output and str(output.absolute())
    for result in studies:
        report.say(result.layout.label)
        report.table((name, text) for rows in sections(result.figures).values() for name, text in rows.items() if text)
        for warning in result.figures["warnings"]:
            report.say(f"Warning: {warning}")
    if output:
        report.say(f"Wrote {output}")
