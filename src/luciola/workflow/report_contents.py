"""What some studies show: their tables, figures, verdicts, README blocks and report."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial

import pandas as pd

from luciola.analysis.claims import JudgedClaim, Judgement
from luciola.analysis.design import Design
from luciola.analysis.numbers import Numbers
from luciola.report import plotting
from luciola.report.document import Document, Section
from luciola.report.exhibits import Plot, path_of
from luciola.report.introduction import introduction
from luciola.report.latex import to_latex
from luciola.report.plain_text import to_markdown
from luciola.report.provenance import PROVENANCE, Sources, provenance_section
from luciola.report.table import Table
from luciola.report.verdicts import (
    VERDICTS,
    other_readings_table,
    rules_section,
    verdicts_for_readme,
    verdicts_section,
    verdicts_table,
)
from luciola.studies import Study

_QUOTED = "(Quoted from the extended job, which this run did not repeat.)"


def judged_claims(studies: Iterable[Study], numbers: Numbers, design: Design) -> list[JudgedClaim]:
    """Judge each claim that the runs have evidence on, under each of its readings.

    The proposed method's claims come first, then those on our methods, and then those on each of
    the user's. A claim that two studies make is shown once.
    """
    judgements = []
    for study in studies:
        for claim in study.all_claims(design):
            if judgement := claim.judge(numbers, study.design_for(design)):
                judgements.append((claim, judgement))

    other_readings: dict[str, dict[str, Judgement]] = {}
    for claim, judgement in judgements:
        if claim.reading:
            other_readings.setdefault(claim.name, {})[claim.reading] = judgement
    by_name = {
        claim.name: JudgedClaim(claim, judgement, other_readings.get(claim.name, {}))
        for claim, judgement in judgements
        if not claim.reading
    }

    users_methods = [method.name for method in design.methods if method.from_user]

    def position(judged: JudgedClaim) -> tuple[int, float]:
        claim = judged.claim
        if design.proposed and claim.method == design.proposed.name:
            return 0, claim.order
        if claim.method not in users_methods:
            return 1, claim.order
        return 2 + users_methods.index(claim.method), claim.order

    return sorted(by_name.values(), key=position)


def cautions(studies: Iterable[Study], numbers: Numbers, design: Design) -> list[str]:
    """Return the studies' warnings, for the terminal and the top of the report."""
    return [line for study in studies for line in study.cautions(numbers, study.design_for(design))]


def verdicts(studies: Iterable[Study], numbers: Numbers, design: Design) -> list[Table]:
    """Return the table of verdicts, and that of the other readings."""
    claims = judged_claims(studies, numbers, design)
    return [verdicts_table(claims), other_readings_table(claims)]


def all_tables(studies: Sequence[Study], numbers: Numbers, design: Design) -> list[Table]:
    """Return the verdicts' tables and the studies' own, from the numbers alone."""
    tables = [table for study in studies for table in study.tables(numbers, design).values()]
    return [*verdicts(studies, numbers, design), *tables]


def table_files(tables: Iterable[Table]) -> dict[str, bytes]:
    """Return the LaTeX and CSV of each table that has rows, by path."""
    return {
        f"tables/{table.name}.{suffix}": text.encode()
        for table in tables
        if table.rows
        for suffix, text in (("tex", to_latex(table)), ("csv", table.to_csv()))
    }


def draw_figures(
    study: Study, runs: pd.DataFrame, numbers: Numbers, design: Design
) -> list[plotting.RenderedFigure]:
    """Draw those of the study's figures for which its runs give something to draw."""
    if not len(runs):
        return []
    study_design = study.design_for(design)
    plots = [exhibit for exhibit in study.exhibits if isinstance(exhibit, Plot)]
    drawn = [
        plotting.picture(plot.name, partial(plot.draw, runs, numbers, study_design))
        for plot in plots
    ]
    return [picture for picture in drawn if picture]


def figure_files(drawn: Iterable[plotting.RenderedFigure]) -> dict[str, bytes]:
    """Return the PNG and PDF of each figure, by path."""
    return {
        f"figures/{picture.name}.{suffix}": content
        for picture in drawn
        for suffix, content in (("png", picture.png), ("pdf", picture.pdf))
    }


def readme_blocks(studies: Sequence[Study], numbers: Numbers, design: Design) -> dict[str, str]:
    """Return the Markdown of each of the README's generated blocks, by name.

    They are generated so that the README's results cannot drift from the reported numbers.
    """
    tables = {VERDICTS: verdicts_for_readme(judged_claims(studies, numbers, design))}
    for study in studies:
        tables |= {
            name: table(numbers, study.design_for(design)) for name, table in study.readme.items()
        }
    return {name: to_markdown(table) for name, table in tables.items() if table.rows}


def compose(
    studies: Sequence[Study],
    runs: pd.DataFrame,
    numbers: Numbers,
    design: Design,
    pictures: Mapping[str, plotting.RenderedFigure],
    sources: Sources,
    failures: Sequence[str],
) -> Document:
    """Put the studies' prose, exhibits and verdicts together as the report's outline.

    Parameters
    ----------
    studies
        Those to show, in the report's order.
    runs
        All their runs, for the section on provenance.
    numbers
        All their numbers.
    design
        What was run.
    pictures
        Their drawn figures, by name.
    sources
        The methods and sets behind the numbers, and which studies are quoted.
    failures
        A line for each method that failed, shown as a warning.
    """
    lead, main_text, appendix = _study_sections(studies, numbers, design, pictures, sources.quoted)
    claims = judged_claims(studies, numbers, design)
    if claims:
        if design.proposed:  # its results section comes first
            position = 1
        elif len(design.datasets) > 1:
            position = 0
        else:  # one set decides few claims, so all its results come first
            position = len(main_text)
        main_text.insert(position, verdicts_section(claims))
        appendix.insert(0, rules_section(claims))
    provenance = provenance_section(runs, design, sources)
    for section in [section for section in appendix if section.title == PROVENANCE]:
        appendix.remove(section)
        provenance.paragraphs.extend(section.paragraphs)
        provenance.exhibits.extend(section.exhibits)
    appendix.append(provenance)

    warnings = [f"Not in this report: {cause}" for cause in design.missing.values()]
    warnings += cautions(studies, numbers, design)
    warnings += failures
    head = introduction(design, set(runs["method"]), set(runs["experiment"]))
    return Document(head.title, warnings, lead + main_text, appendix, head.terms, head.opening)


def _study_sections(
    studies: Sequence[Study],
    numbers: Numbers,
    design: Design,
    pictures: Mapping[str, plotting.RenderedFigure],
    quoted: Collection[str],
) -> tuple[list[Section], list[Section], list[Section]]:
    """Sort the studies' prose and exhibits into sections: the lead, the main text, the appendix."""
    lead = Section("Headline results", [], [])
    main_text: dict[str, Section] = {}
    appendix: dict[str, Section] = {}

    def section_for(study: Study, in_main_text: bool) -> Section:
        sections = main_text if in_main_text or len(studies) == 1 else appendix
        return sections.setdefault(study.section, Section(study.section, [], []))

    for study in studies:
        exhibits = _finished_exhibits(study, numbers, design, pictures)
        if not exhibits:
            continue
        paragraphs = list(study.prose(numbers, study.design_for(design)))
        if study.name in quoted:
            if paragraphs:
                paragraphs[-1] += f" {_QUOTED}"
            else:
                paragraphs.append(_QUOTED)
        section_for(study, study.main_text is not None).paragraphs.extend(paragraphs)
        for path, exhibit in exhibits.items():
            if path in study.lead:
                lead.exhibits.append(exhibit)
            else:
                section_for(study, path in (study.main_text or ())).exhibits.append(exhibit)
    return [lead] if lead.exhibits else [], list(main_text.values()), list(appendix.values())


def _finished_exhibits(
    study: Study, numbers: Numbers, design: Design, pictures: Mapping[str, plotting.RenderedFigure]
) -> dict[str, Table | plotting.RenderedFigure]:
    """Return the study's tables that have rows and its figures that were drawn, by `path_of`."""
    tables = study.tables(numbers, design)
    finished: dict[str, Table | plotting.RenderedFigure] = {}
    for exhibit in study.exhibits:
        available = pictures if isinstance(exhibit, Plot) else tables
        if exhibit.name in available:
            finished[path_of(exhibit)] = available[exhibit.name]
    return finished
