"""Reads Weka's ARFF, and KEEL's variant of it. No library that we know reads all of both.

The descriptions: "ARFF" in Weka's manual, and "Data files" in KEEL's reference manual.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

import numpy as np
import pandas as pd
import pyarrow

from luciola.datasets.options import WARNING, check_shape
from luciola.datasets.readers.sheet import Sheet
from luciola.errors import LuciolaError

_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
# A bare % starts a comment, unless it ends a value, as in 50%.
_BARE = r"""[^\s,{}%'"](?:[^\s,{}%]|%(?=[,}]|$))*"""
_TOKEN = re.compile(rf"(?P<token>{_QUOTED}|{_BARE}|[{{}},])|%.*|(?P<stray>\S)")
_DIRECTIVE = re.compile(r"@(?P<word>\w+)\s*(?P<rest>.*)")
_ATTRIBUTE = re.compile(rf"(?P<name>{_QUOTED}|[^\s{{]+)\s*(?P<kind>\w*)\s*(?P<rest>.*)")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_MISSING = ("", "?", "<null>")
_NUMBERS = ("numeric", "real", "integer")
_NO_FEATURES = {"date": "dates", "relational": "a table in each cell"}
_CELLS_A_BATCH = 1_000_000

Lines = Iterator[tuple[int, str]]


@dataclass
class Attribute:
    """A column as its @attribute line declares it."""

    name: str
    kind: str
    levels: list[str] = field(default_factory=list)


def is_arff(lines: Iterable[str]) -> bool:
    """Whether the first line with content is an ARFF directive."""
    return next(_content(lines), (0, ""))[1].lower().startswith(("@relation", "@attribute"))


def read_arff(lines: Iterable[str], height: int = 0, dropped: int = 0) -> Sheet:
    """Parse the lines of an ARFF file into a sheet.

    So that a table past the limits is refused early, `height` says that at least so many lines are
    neither empty nor comments, and `dropped` how many columns the user leaves out.
    """
    content = _content(lines)
    attributes, lists, header_lines = _header(content)
    check_shape(height - header_lines, len(attributes), dropped)
    sheet = Sheet([attribute.name for attribute in attributes], [])
    sheet.columns = _to_columns(_rows(content, attributes, sheet.notes), len(attributes))
    inputs, outputs = (lists.get(word, []) for word in ("input", "output"))
    if absent := [name for name in inputs + outputs if name not in sheet.names]:
        raise LuciolaError(f"@inputs or @outputs names {absent[0]!r}, which no @attribute does.")
    for position, (label, attribute) in enumerate(zip(sheet.labels, attributes, strict=True)):
        sheet.columns[position] = _as_declared(sheet.columns[position], attribute)
        if [attribute.name] == outputs:
            sheet.target = label
        if attribute.kind in _NO_FEATURES:
            sheet.ignored[label] = _NO_FEATURES[attribute.kind]
        elif attribute.name in outputs or attribute.name not in (inputs or sheet.names):
            sheet.ignored[label] = "not among its @inputs"
        if attribute.kind == "string":
            sheet.words.add(label)
    return sheet


def _content(lines: Iterable[str]) -> Lines:
    """The lines that are neither empty nor comments, trimmed, with their numbers."""
    numbered = enumerate(map(str.strip, lines), start=1)
    return ((number, line) for number, line in numbered if line and line[0] != "%")


def _fault(line: object, what: str) -> LuciolaError:
    return LuciolaError(f"It is no readable ARFF file: line {line} {what}. Correct that line.")


def _header(content: Lines) -> tuple[list[Attribute], dict[str, list[str]], int]:
    """The attributes, KEEL's lists of inputs and outputs, and how many lines they took."""
    attributes: list[Attribute] = []
    lists: dict[str, list[str]] = {}
    depth = 0  # of relational attributes, which nest
    number = 1
    for count, (number, line) in enumerate(content, start=1):
        directive = _DIRECTIVE.fullmatch(line)
        if not directive:
            continue  # published files have remarks that lack their %
        word, rest = directive["word"].lower().removesuffix("s"), directive["rest"]
        if word == "data" and attributes:
            return attributes, lists, count
        if word == "attribute":
            attribute = _attribute(number, rest)
            if depth == 0:  # the others describe a relational cell
                attributes.append(attribute)
            if attribute.kind == "relational":
                depth += 1
        elif word in ("input", "output"):
            names = _keel_values(_tokens(number, rest.rstrip(", ")))
            lists[word] = [_unquoted(name) for name in names]
        elif word == "end" and depth:
            depth -= 1
        elif word != "relation":
            raise _fault(number, "should be an @attribute")
    raise _fault(number, "is the last, and no @data has come")


def _attribute(number: int, text: str) -> Attribute:
    """Parse what follows @attribute on line `number`."""
    parts = _ATTRIBUTE.fullmatch(text)
    if not parts:
        raise _fault(number, "names no attribute")
    name, kind, rest = _unquoted(parts["name"]), parts["kind"].lower(), parts["rest"]
    if kind in (*_NUMBERS, *_NO_FEATURES, "string"):  # a range or a date's format may follow
        return Attribute(name, kind)
    tokens = _tokens(number, re.sub(r"^\[(.*)\]", r"{\1}", rest))  # KEEL allows either brackets
    if kind not in ("", "nominal") or (tokens and (tokens[0], tokens[-1]) != ("{", "}")):
        raise _fault(number, "needs a type: numeric, string, date, or {a list of values}")
    inside = tokens[1:-1]
    return Attribute(
        name, "nominal", [_unquoted(level) for level in _weka_values(inside) + _keel_values(inside)]
    )


def _tokens(number: int, line: str) -> list[str]:
    """Split a line into values, commas and braces, and drop its comment."""
    found = _TOKEN.findall(line)
    if any(stray for _, stray in found):
        raise _fault(number, "has a quotation mark that is never closed")
    return [token for token, _ in found if token]


def _weka_values(tokens: list[str]) -> list[str]:
    """The values as Weka finds them: commas and spaces both separate."""
    return [token for token in tokens if token != ","]


def _keel_values(tokens: list[str]) -> list[str]:
    """The values as KEEL finds them: only commas separate."""
    if not tokens:
        return []
    values: list[list[str]] = [[]]
    for token in tokens:
        if token == ",":
            values.append([])
        else:
            values[-1].append(token)
    return [" ".join(value) for value in values]


def _unquoted(token: str) -> str:
    if not re.fullmatch(_QUOTED, token):
        return token
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), token[1:-1])


def _rows(
    content: Lines, attributes: list[Attribute], notes: list[str]
) -> Iterator[tuple[int, list[str]]]:
    """Yield each row's line number and cells. Quotes are kept, since a ? in quotes is a value."""
    width = len(attributes)
    weighted = False
    zeros = [_sparse_zero(attribute) for attribute in attributes]
    for number, line in content:
        cells = line.split(",")
        if len(cells) != width or re.search(r"""['"{}%]""", line):  # else it is quickly done
            tokens = _tokens(number, line)
            if len(tokens) > 3 and tokens[-3::2] == ["{", "}"]:
                tokens = tokens[:-3]
                weighted = True
            if tokens[0] == "{":
                cells = _sparse(number, _weka_values(tokens), zeros)
            else:
                cells = _weka_values(tokens)
                if len(cells) != width:
                    cells = _keel_values(tokens)
        if len(cells) != width:
            raise _fault(number, f"does not have the {width} values that the header declares")
        yield number, cells
    if weighted:
        notes.append(f"{WARNING}its rows' weights are not used")


def _to_columns(rows: Iterator[tuple[int, list[str]]], width: int) -> list[pd.Series]:
    """Turn rows of `width` cells into columns of text, indexed by line.

    It takes a batch at a time, since a cell takes five times the room in Python that it does in
    Arrow.
    """
    lines: list[int] = []
    chunks: list[list[pyarrow.Array]] = [[] for _ in range(width)]
    while batch := dict(islice(rows, _CELLS_A_BATCH // width)):
        lines += batch
        cells = pyarrow.array(list(chain(*batch.values())), pyarrow.large_string())
        for position, column in enumerate(chunks):
            column.append(cells.take(np.arange(position, len(cells), width)))
    index = pd.Index(lines, dtype=int)
    arrays = (pyarrow.chunked_array(column, pyarrow.large_string()) for column in chunks)
    return [pd.Series(pd.array(array, dtype="str"), index) for array in arrays]


def _sparse_zero(attribute: Attribute) -> str:
    """The cell that a sparse row leaves out: 0, or a nominal attribute's first value."""
    if attribute.levels:
        return repr(attribute.levels[0])
    return "0" if attribute.kind in _NUMBERS else ""


def _sparse(number: int, tokens: list[str], zeros: list[str]) -> list[str]:
    """Expand a sparse row, {index value, ...}, into all its cells."""
    cells = zeros.copy()
    indices, values = tokens[1:-1:2], tokens[2:-1:2]
    in_range = all(index.isdecimal() and int(index) < len(cells) for index in indices)
    if tokens[-1] != "}" or len(indices) != len(values) or not in_range:
        raise _fault(number, "should be {index value, ...}, with the attributes counted from 0")
    for index, value in zip(indices, values, strict=True):
        cells[int(index)] = value
    return cells


def _as_declared(cells: pd.Series, attribute: Attribute) -> pd.Series:
    """Convert a column's cells to the attribute's type, and refuse any that do not fit it."""
    cells = cells.str.strip()
    cells = cells.mask(cells.isin(_MISSING))
    if cells.str.startswith(("'", '"')).any():
        cells = cells.map(_unquoted, na_action="ignore")
        cells = cells.mask(cells.isin(set(_MISSING) - set(attribute.levels)))
    if attribute.kind in _NUMBERS:
        try:
            return cells.astype(float)
        except ValueError:
            wrong, what = pd.to_numeric(cells, errors="coerce").isna(), "is no number"
    elif attribute.levels:
        wrong, what = ~cells.isin(attribute.levels), "is not among its declared values"
    else:
        return cells.astype("category") if attribute.kind == "nominal" else cells
    wrong = wrong & cells.notna()
    if wrong.any():
        line = wrong.idxmax()
        raise _fault(line, f"has {cells[line]!r} for {attribute.name!r}, which {what}")
    return cells.astype("category")
