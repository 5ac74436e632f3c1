"""Finds the table in a grid of cells: its header if it has one, and the rows under that."""

import re
from collections.abc import Sequence

import pandas as pd

from luciola.datasets.options import ReadOptions, check_shape, count_named, is_number
from luciola.datasets.readers import cells
from luciola.datasets.readers.first_row import is_header
from luciola.datasets.readers.grid import Grid
from luciola.datasets.readers.sheet import Sheet
from luciola.errors import LuciolaError

HEADER_WITHIN = 50
_COMMENT = r"#+(?: |$)|%"

Top = dict[int, list[str]]
"""A grid's first rows, by line."""


def find_table(
    grid: Grid, options: ReadOptions, known: Sequence[str], has_runs: bool = False
) -> Sheet:
    """Return the grid's table, without the titles above it.

    `known` holds a training file's columns, if there is one. `has_runs` says that runs of blanks
    separate the cells, so that a short row does not show which cell it lacks.
    """
    if not grid.blocks:
        raise LuciolaError("The file is empty; it needs rows.")
    top = grid.top(HEADER_WITHIN)
    start, header = _find_header(grid, top, options, known, has_runs)
    above = start if header else start - 1
    notes = []
    if titles := sum(line < start for line in top):
        notes.append(f"left out {titles} line(s) above the table")
    if header:
        sheet = Sheet(header, [], [f"line {start} is the header (--no-header if not)", *notes])
        _name_the_unnamed_column(sheet, grid, start, options, known)
    else:
        lengths = grid.lengths_below(above)
        usual = [length for length, rows in lengths.items() if rows > lengths.total() / 10]
        width = grid.width if has_runs or not usual else max(usual)
        how = "no header: the columns are called 1, 2, ..."
        if not options.no_header:
            how = f"no header: line {start} is like the rows below it, so the columns are called "
            how += "1, 2, ... (--header if it is one)"
        sheet = Sheet([str(n + 1) for n in range(width)], [], [how, *notes], no_header=True)
    sheet.columns = _columns_below(grid, above, sheet, options, has_runs)
    sheet.empty_lines = [line for line in grid.empty_lines if line > above]
    return sheet


def _find_header(
    grid: Grid, top: Top, options: ReadOptions, known: Sequence[str], has_runs: bool
) -> tuple[int, list[str] | None]:
    """Return the table's first line, and the columns' names if that line has them."""
    if known and not options.no_header:
        top = {line: _without_comment_mark(row, grid.width) for line, row in top.items()}
        start = max(top, key=lambda line: count_named(top[line], known))
        return start, top[start]
    filled = {line: sum(bool(cell.strip()) for cell in row) for line, row in top.items()}
    usual = min(grid.width, max(filled.values()))
    if usual < 2 and not known and not any(is_number(row[0]) for row in top.values()):
        raise LuciolaError("It has one column only. Name its separator with --delimiter.")
    rows = [line for line in top if not _is_title(line, top[line], grid, has_runs)] or list(top)
    wide = [line for line in rows if filled[line] > usual / 2]
    if has_runs:  # a title's words are cells too
        lengths = [grid.width] if options.no_header else [grid.width, grid.width - 1]
        wide = [line for line in wide if len(top[line]) in lengths]
    start = (wide or rows)[0]

    if not options.no_header:
        if named := _header_with_target(top, options.target or "", grid, filled[start], has_runs):
            return named
        is_one_short = len(top[start]) == grid.width - 1 and not any(map(is_number, top[start]))
        below = grid.main_block.loc[start + 1 :]
        decision = options.header or is_one_short or is_header(top[start], below, options)
        if decision is None:
            raise LuciolaError(
                f"Line {start} could be the header or a row. Pass --header if it names the "
                "columns, or else --no-header."
            )
        if decision:
            return start, top[start]
    for line in reversed([line for line in rows if line < start]):
        if not _is_mostly_blank_row(top[line], grid.main_block.loc[start:], options):
            break
        start = line
    return start, None


def _header_with_target(
    top: Top, target: str, grid: Grid, usually_filled: int, has_runs: bool
) -> tuple[int, list[str]] | None:
    """Return the first line that is long enough and has the target's name, and its cells."""
    if not target or is_number(target):
        return None
    for line, written in top.items():
        row = _without_comment_mark(written, grid.width)
        fits = 2 * sum(bool(cell.strip()) for cell in row) >= usually_filled
        if has_runs:
            fits = len(row) in (grid.width, grid.width - 1)
        if fits and count_named(row, [target]):
            return None if _is_a_class(target, line, top) else (line, row)
    return None


def _is_mostly_blank_row(row: list[str], below: pd.DataFrame, options: ReadOptions) -> bool:
    """Whether a line with few filled cells is a row like those below, and no title."""
    if len(row) != below.shape[1]:
        return False
    are_numbers = all(is_number(cell) for cell in row if cell.strip())
    return are_numbers or is_header(row, below, options) is False


def _without_comment_mark(row: list[str], width: int) -> list[str]:
    """Return NumPy's "# x y class" as the header that it is. Any other row stays as it is."""
    return row[1:] if row[0] in ("#", "%") and len(row) == width + 1 else row


def _is_title(line: int, row: list[str], grid: Grid, has_runs: bool) -> bool:
    """Whether the row is a comment, or a line of sizes such as "1000 24"."""
    if re.match(_COMMENT, row[0]) and (has_runs or len(row) != grid.width):
        return True
    filled = [cell.strip() for cell in row if cell.strip()]
    sizes = [int(cell) for cell in filled[:3] if cell.isdecimal()]
    if not filled[0].isdecimal() or any(map(is_number, filled[len(sizes) :])):
        return False
    rows = grid.rows_below(line)
    if rows >= 8 and rows in sizes and {grid.width, grid.width - 1} & set(sizes):
        return len(filled) != grid.width or len(sizes) < len(filled) or _has_fractions(grid)
    is_alone_in_length = len(row) < grid.width and len(row) not in grid.lengths_below(line)
    return is_alone_in_length and len(sizes) == len(filled) and len(set(sizes)) == len(sizes)


def _has_fractions(grid: Grid) -> bool:
    """Whether the last row has a fraction, so that a row of whole numbers stands out."""
    return any(re.search(r"\d[.,]\d", cells.cell_text(cell)) for cell in grid.main_block.iloc[-1])


def _is_a_class(target: str, line: int, top: Top) -> bool:
    """Whether --target names a class in a row of data, and not a column in a header."""
    column = next(n for n, cell in enumerate(top[line]) if count_named([cell], [target]))
    others = [row for other, row in top.items() if other > line]
    recurs = any(count_named(row[column : column + 1], [target]) for row in others)
    return recurs and any(map(is_number, top[line]))


def _name_the_unnamed_column(
    sheet: Sheet, grid: Grid, start: int, options: ReadOptions, known: Sequence[str]
) -> None:
    """Complete a header that is one cell short, if the rows show which column it leaves out."""
    width = len(sheet.names) + 1
    body = grid.main_block.loc[start + 1 :]
    if width < 3 or set(grid.lengths_below(start)) != {width} or body.shape[1] != width:
        return
    first, last = (cells.as_text(body[n]).str.strip() for n in (0, width - 1))
    if (last == "").all():
        return
    has_row_names = first.is_unique and not first.str.fullmatch(r"[-+]?\d*[.,]\d+").any()
    if known:  # a stray cell in a few new rows looks the same
        has_row_names = known[0] == "unnamed 1"
        classes = [n for n in (1, width) if str(n) in known and not count_named(sheet.names, [n])]
    elif options.target:
        classes = [n for n in (1, width) if options.target == str(n)]
    else:
        classes = [n for n, column in ((1, first), (width, last)) if _is_like_classes(column)]
    if has_row_names and 1 not in classes:
        sheet.names.insert(0, "")
        sheet.ignored[sheet.labels[0]] = "the rows' names, to which R gives no heading"
    elif len(classes) == 1:
        sheet.names.insert(classes[0] - 1, str(classes[0]))
        sheet.notes.append(f"the header does not name column {classes[0]}")
    elif not known:
        raise LuciolaError(
            f"Line {body.index[0]} has {width} cells, but the header has {width - 1}. If it leaves "
            f"out the class column, pass --target 1 or --target {width}; or else complete it."
        )


def _is_like_classes(column: pd.Series) -> bool:
    return not is_number(column.iloc[0]) and column.nunique() <= len(column) / 2


def _columns_below(
    grid: Grid, above: int, sheet: Sheet, options: ReadOptions, has_runs: bool
) -> list[pd.Series]:
    """Return the rows below a line as the sheet's columns. Refuse a row that does not fit them."""
    width = len(sheet.names)
    check_shape(grid.rows_below(above) - HEADER_WITHIN, width, len(options.drop))
    blocks = [block.loc[above + 1 :] for block in grid.blocks]
    for position, block in enumerate(blocks):
        if has_runs or block.shape[1] != width:
            is_comment = cells.as_text(block[0]).str.match(_COMMENT)
            blocks[position] = block[~is_comment] if is_comment.any() else block
    blocks = [block for block in blocks if len(block)] or blocks[:1]
    last_full = max((b.index[-1] for b in blocks if len(b) and b.shape[1] == width), default=0)
    misfits: dict[int, int] = {}
    short: list[int] = []
    for position, block in enumerate(blocks):
        length = block.shape[1]
        if has_runs and length != width:
            is_footer = (block.index > last_full) & ~block.map(is_number).all(axis=1)
            is_footer &= ~block[0].map(is_number).astype(bool) & (last_full > 0)
            misfits |= dict.fromkeys(block.index[~is_footer], length)
            block = block.agg(" ".join, axis=1).astype(block[0].dtype).to_frame()
        elif length < width:
            short += block.index.tolist()
        for _, extra in block.iloc[:, width:].items():
            misfits |= dict.fromkeys(block.index[~cells.is_blank(extra)], length)
        blocks[position] = block.iloc[:, :width]
    if misfits:
        line = min(misfits)
        cure = "Quote any cell that holds the separator"
        if misfits[line] < width:
            cure = "Write ? for each missing cell"
        raise LuciolaError(
            f"Line {line} has {misfits[line]} cells, but the table has {width} columns. {cure}, or "
            "name the right separator with --delimiter."
        )
    if short:
        sheet.notes.append(
            f"{len(short)} short line(s), first line {min(short)}: the rest count as missing"
        )
    table = blocks[0] if len(blocks) == 1 else pd.concat(blocks).sort_index()
    blank = pd.Series("", table.index, dtype="str")
    return [table[n].fillna("") if n in table else blank for n in range(width)]
