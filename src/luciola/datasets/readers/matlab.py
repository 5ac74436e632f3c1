"""Reads a MATLAB file, through scipy: a matrix of rows, and any vector of their classes."""

import io
from typing import Any

import numpy as np
import pandas as pd
import scipy.io
import scipy.sparse

from luciola.datasets.options import ReadOptions, check_shape, find
from luciola.datasets.readers.sheet import Sheet
from luciola.errors import LuciolaError


def read_matlab(data: bytes, options: ReadOptions) -> Sheet:
    """Read the matrix as columns 1, 2, ..., and each vector of its length as a named column."""
    variables = _variables(data)
    vectors = {name: value for name, value in variables.items() if value.ndim == 1}
    matrices = {name: value for name, value in variables.items() if value.ndim == 2}
    if len(matrices) > 1:
        one_hot = {name: _classes(value) for name, value in matrices.items()}
        vectors |= {name: classes for name, classes in one_hot.items() if classes is not None}
        matrices = {name: value for name, value in matrices.items() if name not in vectors}
    if options.sheet is not None:
        chosen = find(options.sheet, list(matrices), "matrix")
        matrices = {chosen: matrices[chosen]}
    if len(matrices) > 1:
        raise LuciolaError(f"It holds the matrices {list(matrices)}; choose one with --sheet.")
    if not matrices:
        raise LuciolaError(
            "It holds no matrix of numbers. Save the rows as one, or write a table with writetable."
        )

    ((name, matrix),) = matrices.items()
    lengths = {len(vector) for name, vector in vectors.items() if _is_like_classes(vector)}
    notes = [f"MATLAB's matrix {name!r}, whose columns are called 1, 2, ..."]
    if matrix.shape[0] not in lengths and matrix.shape[1] in lengths:
        matrix = matrix.T
        notes.append("turned it over, since it has a column for each label")
    check_shape(matrix.shape[0], matrix.shape[1], len(options.drop))
    misfits = [other for other, value in vectors.items() if len(value) != matrix.shape[0]]
    is_one_sought = options.needs_target and not options.target and len(vectors) == 1
    for other in misfits:
        misfit = (
            f"has {len(vectors.pop(other)):,} values for the {matrix.shape[0]:,} rows of {name!r}"
        )
        if other == options.target or is_one_sought:
            raise LuciolaError(
                f"The vector {other!r} {misfit}. If it holds the classes, save it with one for "
                "each row; if not, give the class column's number as --target."
            )
        notes.append(f"left out {other!r}, which {misfit}")
    table = pd.DataFrame(matrix.toarray() if scipy.sparse.issparse(matrix) else matrix)
    table = table.rename(columns=lambda position: str(position + 1)).assign(**vectors)
    table.index += 1
    return Sheet(
        list(table),
        [column for _, column in table.items()],
        notes,
        no_header=True,
        target=next(iter(vectors)) if len(vectors) == 1 else None,
        ignored=dict.fromkeys(vectors, "it is no part of the matrix"),
    )


def _variables(data: bytes) -> dict[str, Any]:
    """The file's arrays of numbers and vectors of text, by name. A struct gives its fields."""
    try:
        found = scipy.io.loadmat(io.BytesIO(data), simplify_cells=True)
    except NotImplementedError:
        raise LuciolaError("It is in MATLAB's format 7.3. Save it with -v7, or as CSV.") from None
    except Exception as why:  # a damaged file makes scipy raise errors of many kinds
        raise LuciolaError(f"It is no readable MATLAB file ({why}). Save it again.") from None
    for name, value in list(found.items()):
        if isinstance(value, dict):
            found |= {f"{name}.{field}": inner for field, inner in value.items()}

    def is_usable(value: Any) -> bool:
        if not (isinstance(value, np.ndarray) or scipy.sparse.issparse(value)):
            return False
        is_text = value.ndim == 1 and all(isinstance(cell, str) for cell in value)
        return 0 not in value.shape and (value.dtype.kind in "biuf" or is_text)

    usable = {name: value for name, value in found.items() if name[0] != "_" and is_usable(value)}
    return {
        name: value.toarray().ravel() if 1 in value.shape and value.ndim == 2 else value
        for name, value in usable.items()
    }


def _classes(matrix: Any) -> np.ndarray | None:
    """The class numbers, if the matrix has a 0/1 column or row for each class."""
    if scipy.sparse.issparse(matrix) or not np.isin(matrix, (0, 1)).all():
        return None
    axis = int(np.argmin(matrix.shape))
    return matrix.argmax(axis) + 1 if (matrix.sum(axis) == 1).all() else None


def _is_like_classes(vector: np.ndarray) -> bool:
    """Whether its values repeat, as classes do and the columns' names do not."""
    return len(set(vector.tolist())) <= len(vector) / 2
