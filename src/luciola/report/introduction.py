"""The head of a report: its title, its opening, and the terms that this report uses."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from luciola.analysis.design import Design
from luciola.analysis.measures import CEP
from luciola.methods import METHODS
from luciola.report.method_descriptions import DESCRIPTIONS
from luciola.report.wording import label

_REPLICATION = (
    "Luciola reruns two published classifiers: firefly clustering, from the paper by Senthilnath, "
    "Omkar and Mani (2011), and a hybrid of three ensembles, from the thesis by Pandit (2017)."
)


@dataclass(frozen=True)
class Introduction:
    """What stands at the head of a report."""

    title: str
    opening: str
    """Its first paragraph."""
    terms: Mapping[str, str]
    """The terms that a reader needs, each with its meaning."""


def introduction(design: Design, methods: Collection[str], tasks: Collection[str]) -> Introduction:
    """Return the head of the report on runs of the methods and the tasks with these names."""
    terms = _terms(design, methods, tasks)
    if design.is_main_job:
        return Introduction("Luciola: a replication of two swarm classifiers", _REPLICATION, terms)
    title = f"Luciola: {design.settings['study']}"
    if design.proposed and design.proposed.name in methods:
        name = label(design.proposed.name)
        title = f"Luciola: the results of {name}"
        opening = (
            f"This report sets the proposed method, {name}, against its rivals. Its first section "
            "is a results section for a paper."
        )
    elif "main" in tasks:
        opening = "Each method is trained and tested on the same rows of the data."
    elif "clustering" in tasks:
        opening = "Each method places cluster centres, and is measured against a proved floor."
    else:
        opening = "Each optimizer minimises the same test functions, with the same budget."
    return Introduction(title, opening, terms)


def _terms(design: Design, methods: Collection[str], tasks: Collection[str]) -> dict[str, str]:
    terms = {}
    optimizers = [name for name in METHODS if name in methods and METHODS[name].is_optimizer]
    abbreviated = [name for name in optimizers if label(name).isupper()]
    if abbreviated:
        spelt_out = [f"{label(name)} is {DESCRIPTIONS[name].full_name}" for name in abbreviated]
        terms["Optimizers"] = f"{'; '.join(spelt_out)}."
    if "main" in tasks:
        if design.optimizers or design.has("exact") or design.has("mean"):
            terms["Eq. 7"] = (
                "The mean distance from each training row to its class's centre, or centroid, as "
                "Senthilnath et al. number it. An optimizer places the centroids so as to minimise "
                "it, and a row gets the class of the nearest. We know its exact minimum."
            )
        if design.optimizers:
            terms["Gap"] = "How far an optimizer ends above that minimum, as a share of it."
        terms["CEP"] = "The percentage of test rows misclassified. Lower is better."
        if design.metric != CEP:
            terms[design.metric.title] = design.metric.description
        if design.settings["folds"]:
            terms["Fold"] = "One of the equal parts of a data set, each of which is tested in turn."
        else:
            terms["Split"] = "One random division of a data set into training and test rows."
    elif "clustering" in tasks:
        terms["Gap"] = "How far a run ends above the best known sum, as a share of it."
    if "hybrid" in methods or "hybrid-strong" in methods:
        terms["Hybrid"] = (
            "A weighted vote of three ensembles, which are groups of simpler classifiers."
        )
    if any(method.is_clipped for method in design.methods):
        terms["Clipped"] = "A point outside the box was scored at the nearest point inside."
    return terms
