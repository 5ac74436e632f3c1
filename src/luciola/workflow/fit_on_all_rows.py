"""Fits one method on all of a file's rows, and gives other rows their classes."""

import sys
from pathlib import Path

import pandas as pd
from threadpoolctl import threadpool_limits

from luciola._util.arrays import Ints
from luciola._util.seeding import seed_names, seeded_copy, seeded_globals
from luciola.analysis.design import Design
from luciola.datasets.catalogue import CATALOGUE
from luciola.datasets.groups import find_groups
from luciola.datasets.levels import encode, find_levels
from luciola.datasets.prepared import PreparedData
from luciola.datasets.readers.labelled_table import Reading
from luciola.datasets.scaling import Preprocessing, Scaling
from luciola.errors import LuciolaError, in_one_line
from luciola.experiments.inner_folds import group_arguments
from luciola.experiments.method_loading import make_classifier
from luciola.experiments.own_labels import introduce_classes, require_known_classes
from luciola.experiments.prediction_checks import checked_predictions
from luciola.experiments.resampling import seed_from
from luciola.methods import Method
from luciola.report.wording import label
from luciola.workflow.configuration.settings import Settings


def fit_and_predict(
    method: Method, settings: Settings, reading: Reading, new: pd.DataFrame
) -> pd.Series:
    """Return each new row's class. The rows are ordered, preprocessed and fitted as in a study."""
    data = PreparedData.from_frame(reading.data, reading.target, _groups(reading))
    scaling = Scaling(data.values, data.nominal, Preprocessing(settings["scaling"]))
    inputs = scaling(data.values)
    new_inputs = scaling(encode(new, find_levels(reading.data)))

    template = make_classifier(method, Design(settings, [method]).count(method.budget))
    classes = data.classes.tolist()
    if method.from_user and not method.is_optimizer:
        require_known_classes(method.name, template, reading.layout.options.file, classes)
    print(f"Fitting {label(method.name)} on {len(inputs):,} rows", file=sys.stderr)
    seed = seed_from(settings["seed"], data.fingerprint(), method.family)
    model = seeded_copy(template, seed_names(template), seed)
    try:
        with threadpool_limits(1), seeded_globals(seed, model):
            names = introduce_classes(method, model, classes)
            groups = group_arguments(model, data.labels, data.groups, seed)
            model.fit(inputs, names[data.labels], **groups)
            codes = checked_predictions(model, new_inputs, names)
    except Exception as error:  # as in a study, a method's failure is named and not traced
        raise LuciolaError(f"{method.name} failed: {in_one_line(error)}") from None
    if (codes < 0).any():
        raise LuciolaError(f"{method.name} predicts values that are none of the classes.")
    return pd.Series(data.classes[codes], new.index)


def _groups(reading: Reading) -> Ints | None:
    """Find the rows that a method's inner folds must keep together, and say which they are."""
    options = reading.layout.options
    if options.no_groups or (options.file in CATALOGUE and not Path(options.file).is_file()):
        return None
    groups, notes = find_groups(reading.data, reading.target, reading.subjects)
    for note in notes:
        print(f"In {options.file}, {note}", file=sys.stderr)
    return groups
