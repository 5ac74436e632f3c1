"""Reads LIBSVM's sparse text, through scikit-learn: a class, then index:value for each input."""

import io
import re
from itertools import islice

import pandas as pd

from luciola.datasets.options import ReadOptions, check_shape
from luciola.datasets.readers.sheet import Sheet
from luciola.datasets.readers.text import lines_of
from luciola.errors import LuciolaError

TARGET = "class"
_ROW = re.compile(r"[-+.\deE]+(\s+qid:\d+)?(\s+\d+:[^\s:,]+)*")


def is_libsvm(text: str) -> bool:
    """Whether the first lines have its form."""
    top = list(islice(_content(text[:100_000]).values(), 20))
    fitting = [line for line in top if _ROW.fullmatch(line)]
    # A number beside a time of day has that form too.
    has_pairs = any(re.search(r"\d:.*\d:|:(?!\d\d$)", line) for line in fitting)
    return has_pairs and len(fitting) > len(top) / 2


def read_libsvm(text: str, options: ReadOptions) -> Sheet:
    """Read the classes as the first column, and each index as a column x1, x2, ..."""
    lines = _content(text)
    try:
        inputs, classes = _load(text)
    except (ValueError, OverflowError) as why:
        faulty = next(number for number, line in lines.items() if not _loads(line))
        raise LuciolaError(f"Line {faulty} is not in LIBSVM's form ({why}). Correct it.") from None
    first = 0 if (inputs.indices == 0).any() else 1
    check_shape(inputs.shape[0], inputs.shape[1] - first + 1, len(options.drop))
    table = pd.DataFrame(inputs.toarray(), list(lines)).iloc[:, first:].add_prefix("x")
    table.insert(0, TARGET, classes)
    columns = [column for _, column in table.items()]
    return Sheet(list(table), columns, ["LIBSVM"], target=TARGET, is_sparse=True)


def _content(text: str) -> dict[int, str]:
    """The lines that hold a row, without their comments, by number."""
    lines = enumerate((line.partition("#")[0].strip() for line in lines_of(text)), start=1)
    return {number: line for number, line in lines if line}


def _load(text: str) -> tuple:
    from sklearn.datasets import load_svmlight_file  # takes a second

    return load_svmlight_file(io.BytesIO(text.encode()), zero_based=True)


def _loads(line: str) -> bool:
    try:
        _load(line)
    except (ValueError, OverflowError):
        return False
    return True
