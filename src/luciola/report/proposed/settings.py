"""A results section's table of what each method is, and of its settings."""

from luciola.analysis.design import Design
from luciola.experiments.method_settings import settings_in_words
from luciola.methods import METHODS
from luciola.report.method_descriptions import DESCRIPTIONS
from luciola.report.table import Cell, Row, Table
from luciola.report.wording import label, listed, with_footnotes

SETTINGS = "proposed_settings"


def table(methods: list[str], design: Design) -> Table:
    """Lay out a row for each of the methods, of which the first is the proposed one."""
    records = METHODS | {method.name: method for method in design.methods}
    rows = []
    for name in methods:
        record = records[name]
        if name in DESCRIPTIONS:
            description = DESCRIPTIONS[name].in_words()
        elif name == methods[0]:
            description = "The proposed method."
        else:
            description = f"Loaded from {record.source}."
        settings = settings_in_words(record, design.count(record.budget))
        cells = [
            Cell(description, values={"description": description}),
            Cell(settings, values={"settings": settings}),
        ]
        rows.append(Row([label(name)], cells))
    note = f"Each run's seed follows from the base seed {design.settings['seed']}."
    if any(records[name].is_optimizer and not records[name].from_user for name in methods):
        note += (
            " The built-in optimizers measure their steps in widths of the box. Where a setting "
            "is not the published one, it was chosen from the usual values for a convex problem, "
            "the placing of centroids on made-up data, and may suit other problems less."
        )
    columns = ["What it is", "Settings"]
    note = with_footnotes(note, methods)
    title = "The methods and their settings"
    return Table(SETTINGS, title, ["Method"], columns, rows, note, [0.15, 0.48, 0.37])


def statement(methods: list[str]) -> str:
    """Name the rivals of the first method, with each abbreviation spelt out."""

    def spelt_out(name: str) -> str:
        is_abbreviated = name in DESCRIPTIONS and (label(name).isupper() or name == "random")
        return f"{DESCRIPTIONS[name].full_name} ({label(name)})" if is_abbreviated else label(name)

    proposed, *rivals = methods
    return (
        f"We compare {spelt_out(proposed)} with {listed(map(spelt_out, rivals))}. "
        f"The settings of each are in tables/{SETTINGS}."
    )
