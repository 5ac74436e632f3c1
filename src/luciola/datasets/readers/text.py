"""Splits a text file into cells. Arrow parses it; this file chooses the separator."""

import io
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from statistics import mode

import chardet
import clevercsv
import numpy as np
import pandas as pd
import pyarrow
import pyarrow.csv

from luciola.datasets.options import SAVE_AS, ReadOptions, check_limit, count_named
from luciola.datasets.readers.grid import Grid
from luciola.errors import LuciolaError

RUNS_OF_TABS, RUNS_OF_BLANKS = "runs of tabs", "runs of spaces or tabs"
# Detection among all the legacy encodings guesses wrong on a table's few words.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_TOP_LINES = 100
_TOP_BYTES = 100_000
_QUOTED = r'"(?:[^"]|"")*"'


def decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """Return a file's text, with each line ended by a line feed, and the name of its encoding."""
    telling = _TOP_BYTES if data.isascii() else len(data)
    encoding = (
        encoding
        or chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=telling)["encoding"]
    )
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding or "unknown").read()
    except (UnicodeError, LookupError):
        raise LuciolaError(
            f"It is not text in {encoding or 'a known encoding'}. Name its encoding with "
            f"--encoding, or {SAVE_AS}."
        ) from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise LuciolaError(f"Line {line} holds a NUL character. Remove it, or pass --encoding.")
    return text.removeprefix("\ufeff"), str(encoding)


def lines_of(text: str) -> Iterator[str]:
    """Yield the text's lines one at a time, without their endings."""
    return (line[1] for line in re.finditer("(?=[^\n]|\n)([^\n]*)\n?", text))


def find_delimiter(text: str, given: str | None) -> str:
    """The separator that the user has given, or else the one that the first lines suggest."""
    delimiter = {"tab": "\t", r"\t": "\t"}.get(str(given), given)
    if delimiter is None:
        top = _top_lines(text)
        while len(top) > 10 and sum(map(len, top)) > _TOP_BYTES / 5:  # sniffing is slow
            top.pop()
        sample = "\n".join([*top, ""])[:_TOP_BYTES]
        dialect = clevercsv.Sniffer().sniff(sample, list(",;\t|"))
        delimiter = (dialect and dialect.delimiter) or ","
    if len(delimiter) != 1 or not delimiter.isascii() or delimiter in '"\r\n':
        raise LuciolaError(f"--delimiter takes one ASCII character or 'tab', not {delimiter!r}.")
    return delimiter


def read_text(text: str, options: ReadOptions, known: Sequence[str]) -> tuple[Grid, str]:
    """Return the text's cells, and their separator: a character, or one of the two kinds of run.

    Where several could separate them, it is the first that leaves the fewest rows uneven.
    """
    readings = []
    for separator in _possible_separators(text, options.delimiter, known):
        grid = split(text, separator, len(options.drop))
        if not grid.blocks or (grid.width > 1 and not grid.uneven_rows):
            return grid, separator
        readings.append((grid, separator))
    return min(readings, key=lambda reading: (reading[0].width < 2, reading[0].uneven_rows))


def _possible_separators(text: str, given: str | None, known: Sequence[str]) -> list[str]:
    delimiter = find_delimiter(text, given)
    top = _top_lines(text)
    if given:
        return [RUNS_OF_BLANKS if given == " " else delimiter]
    if not top or count_named(top[:1], known):  # the whole line is one column's name
        return [delimiter]
    is_in_most_lines = sum(delimiter in line for line in top) >= len(top) / 2
    if delimiter == "\t" or not is_in_most_lines:
        characters = {delimiter: delimiter, RUNS_OF_TABS: "\t", RUNS_OF_BLANKS: " \t"}
        found = set("".join(top))
        return [name for name in characters if found & set(characters[name])] or [delimiter]
    with_commas = [word for line in top for word in line.split() if "," in word]
    has_decimal_commas = all(re.fullmatch(r"[-+]?\d+,\d+(e[-+]?\d+)?", w) for w in with_commas)
    if delimiter == "," and has_decimal_commas and len(top[-1].split()) > 1:
        return [RUNS_OF_BLANKS]
    return [delimiter]


def _top_lines(text: str) -> list[str]:
    return list(islice(filter(str.strip, lines_of(text)), _TOP_LINES))


def split(text: str, separator: str, dropped: int = 0) -> Grid:
    """Split text into cells. `dropped` columns do not count against the limit on cells."""
    delimiter = {RUNS_OF_TABS: "\t", RUNS_OF_BLANKS: " "}.get(separator, separator)
    if separator == RUNS_OF_BLANKS:
        text = _respaced(text, lambda line: " ".join(line.split()))
    elif separator == RUNS_OF_TABS:
        text = _respaced(text, lambda line: "\t".join(filter(None, line.strip().split("\t"))))
    elif '"' in text and f"{delimiter} " in text:  # Arrow sees a quote only at a cell's very start
        text = re.sub(f'({_QUOTED})|(?<={re.escape(delimiter)}) +(?=")', r"\1", text)
    top = [re.sub(_QUOTED, "", line) for line in _top_lines(text)]
    if not top:
        return Grid([], [])
    width = mode(line.count(delimiter) + 1 for line in reversed(top))
    check_limit("columns", width, "Save a copy with fewer.")
    data = text.encode()
    cells = int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord(delimiter)))
    fewest_cells = cells - cells * dropped // max(1, width - 1) - _TOP_LINES * width
    check_limit("cells after encoding", fewest_cells, "Use fewer rows or columns.", exact=False)

    try:
        blocks = _blocks(data, delimiter, width)
    except pyarrow.ArrowInvalid:  # a quoted cell has outgrown Arrow's buffer
        odd = (n for n, line in enumerate(lines_of(text), start=1) if line.count('"') % 2)
        raise _unclosed_quote(next(odd, 1)) from None
    if '"' in text:
        _number_by_line(blocks, delimiter)
    grid = Grid.of(blocks)
    if grid.empty_lines and grid.blocks and grid.width > 1:  # a line with no separator is no row
        written = text.split("\n")
        grid.empty_lines = [line for line in grid.empty_lines if delimiter in written[line - 1]]
    return grid


def _respaced(text: str, respace: Callable[[str], str]) -> str:
    """Apply `respace` to each line. Lines are joined a batch at a time, to spare memory."""
    lines = map(respace, lines_of(text))
    batches = iter(lambda: list(islice(lines, 10_000)), [])
    return "\n".join("\n".join(batch) for batch in batches)


def _blocks(data: bytes, delimiter: str, width: int) -> list[pd.DataFrame]:
    """Parse all the rows, with a block for each length of row. Each is indexed by its number."""
    try:
        block, others = _parse(data, delimiter, width, use_threads=True)
    except pyarrow.ArrowInvalid:  # some row has another length, and only one thread can say which
        block, others = _parse(data, delimiter, width, use_threads=False)
    numbers = pd.RangeIndex(1, len(block) + len(others) + 1)
    blocks = [block.set_axis(numbers.difference([row.number for row in others]))]
    by_length: dict[int, dict[int, str]] = defaultdict(dict)
    for row in others:
        by_length[row.actual_columns][row.number] = row.text
    for length, rows in by_length.items():
        check_limit("columns", length, "Correct it.", f"Line {min(rows)}")
        block, _ = _parse("\n".join([*rows.values(), ""]).encode(), delimiter, length, False)
        blocks.append(block.set_axis(list(rows)))
    return blocks


def _parse(
    data: bytes, delimiter: str, width: int, use_threads: bool
) -> tuple[pd.DataFrame, list[pyarrow.csv.InvalidRow]]:
    """Return the rows that have `width` cells, as text, and the other rows unparsed."""
    others = []

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        others.append(row)
        return "skip"

    names = [str(position) for position in range(width)]
    table = pyarrow.csv.read_csv(
        pyarrow.BufferReader(data),
        pyarrow.csv.ReadOptions(use_threads=use_threads, block_size=1 << 23, column_names=names),
        pyarrow.csv.ParseOptions(
            delimiter=delimiter,
            newlines_in_values=b'"' in data,
            ignore_empty_lines=False,
            invalid_row_handler=None if use_threads else set_aside,
        ),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pyarrow.string()), check_utf8=False
        ),
    )
    return table.to_pandas(types_mapper=pd.ArrowDtype).set_axis(range(width), axis=1), others


def _number_by_line(blocks: list[pd.DataFrame], delimiter: str) -> None:
    """Index each row by its first line, which line breaks in the cells above it push down."""
    breaks = np.zeros(1 + sum(map(len, blocks)), dtype=int)
    widest = max(block.shape[1] for block in blocks)
    swallowing = []
    for block in blocks:
        for _, column in block.items():
            broken = column[column.str.contains("\n", regex=False)]
            if broken.empty:
                continue
            counts = broken.str.count("\n").to_numpy(int)
            breaks[broken.index] += counts
            separators = broken.str.count(re.escape(delimiter)).to_numpy(int)
            swallowing += broken.index[
                (counts > 1) & (separators >= (counts - 1) * (widest - 1))
            ].tolist()
    above = breaks.cumsum() - breaks
    if swallowing:
        raise _unclosed_quote(min(swallowing) + above[min(swallowing)])
    for block in blocks:
        block.index = block.index + above[block.index]


def _unclosed_quote(line: int) -> LuciolaError:
    return LuciolaError(
        f"Line {line} cannot be read: a quotation mark swallows the lines after it. Close its "
        "quotes."
    )
