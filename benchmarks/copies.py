"""Tries the rule for copies on the built-in and wider sets, as they are and with planted copies."""

import numpy as np
import pandas as pd

from luciola import load_dataset
from luciola._util.paths import ROOT
from luciola._util.yaml_files import read_yaml
from luciola.datasets.catalogue import CATALOGUE
from luciola.datasets.groups import find_groups
from luciola.datasets.options import ReadOptions
from luciola.datasets.readers.labelled_table import read_labelled_table
from luciola.datasets.sources.downloads import DOWNLOADER
from luciola.datasets.sources.url import fetch


def tables():
    for name in CATALOGUE:
        yield name, load_dataset(name)
    for entry in read_yaml(ROOT / "workflow/wider.yaml")["extra_datasets"]:
        options = ReadOptions(**entry)
        name = options.path.name
        yield name, read_labelled_table(options, None, fetch(name, options, None, DOWNLOADER))


def plantings(target):
    """Return the rows to add, for each way of copying."""
    rng, rows = np.random.default_rng(0), len(target)
    sizes = target.value_counts().loc[lambda sizes: sizes >= 5]
    small = np.flatnonzero(target == sizes.index[-1])
    return {
        "as it is": np.arange(0),
        "doubled": np.arange(rows),
        "oversampled": rng.choice(small, max(len(small), sizes.iloc[0] - len(small))),
        "30%": rng.choice(rows, rows * 3 // 10, replace=False),
        "10%": rng.choice(rows, rows // 10, replace=False),
        "5 rows": rng.choice(rows, 5, replace=False),
    }


def main():
    found = {}
    for name, table in tables():
        found[name] = {"equal rows": table.data.duplicated().any()}
        for planting, added in plantings(table.target).items():
            rows = np.r_[np.arange(len(table.target)), added]
            groups, _ = find_groups(table.data.iloc[rows], table.target.iloc[rows])
            found[name][planting] = groups is not None
    results = pd.DataFrame(found).T.astype(int)
    results.loc[f"of {len(found)} sets"] = results.sum()
    print(results.to_string())


if __name__ == "__main__":
    main()
