"""What every column needs: tidy text, blank missing cells, and one spelling for each value."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable

import pandas as pd

from luciola._util.arrays import Flags, Floats
from luciola.datasets.options import WARNING, ReadOptions, listed
from luciola.errors import LuciolaError

MISSING = ("", "?", "na", "n/a", "n.a.", "nan", "null", "#n/a", "<na>")
_COMMON_SHARE = 0.2


class Percentage(float):
    """A workbook's number that is shown with a % sign. It is 40 for 40%."""


def cell_text(cell: object) -> str:
    """A cell as text, with whole numbers written as 1 and not 1.0."""
    if isinstance(cell, Percentage):
        return f"{cell:.15g}%"
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def as_numbers(words: Iterable[str]) -> Floats:
    """The values of the words that a flag gives, with NaN for any that is no number."""
    return pd.to_numeric([word.replace(",", ".") for word in words], errors="coerce")


def holds_numbers(column: pd.Series) -> bool:
    """Whether the column's type is a number's."""
    return pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column)


def holds_text(column: pd.Series) -> bool:
    """Whether the column's type is text, as a text file's cells are."""
    return isinstance(column.dtype, pd.ArrowDtype | pd.StringDtype)


def is_declared(column: pd.Series) -> bool:
    """Whether the file's format declares the column to be nominal."""
    return isinstance(column.dtype, pd.CategoricalDtype)


def as_text(column: pd.Series) -> pd.Series:
    """The column as text. Missing cells stay missing."""
    if not holds_text(column):
        column = column.astype(object).map(cell_text, na_action="ignore")
    return column.astype("str")


def is_blank(column: pd.Series) -> Flags:
    """Mark the cells that hold nothing, or only spaces."""
    if holds_numbers(column):
        return column.isna().to_numpy()
    return (as_text(column).str.strip().fillna("") == "").to_numpy()


def tidy(column: pd.Series, options: ReadOptions, levels: Collection[str] = ()) -> pd.Series:
    """Return the column as trimmed text, with its missing cells blank.

    A declared level is never missing, and nor is one of `levels`.
    """
    text = as_text(column)
    if not is_declared(column):
        text = text.str.strip()
        untidy = text.str.contains("[^ -~]|  ")
        if untidy.any():
            text = text.mask(untidy, respell(text[untidy], _tidy_cell))
    words = [""] if options.exact_text or is_declared(column) else MISSING
    is_missing = text.str.lower().isin([*words, *map(str.lower, options.missing)])
    return text.mask(is_missing & ~text.isin([*levels, *options.keep]))


def _tidy_cell(cell: str) -> str:
    return " ".join(re.sub("[\u200b\ufeff]", "", unicodedata.normalize("NFC", cell)).split())


def respell(text: pd.Series, change: Callable[[str], str]) -> pd.Series:
    """Apply `change` to each cell, calling it once for each distinct value."""
    return text.map({value: change(value) for value in text.dropna().unique()}).astype("str")


def spelling(text: str) -> str:
    """The form in which values are compared: one for Red and red, and one for 1 and 1.0."""
    return re.sub(r"^([+-]?\d+)[.,]0+$", r"\1", " ".join(text.casefold().split()))


def merge_spellings(column: pd.Series, options: ReadOptions, notes: list[str]) -> pd.Series:
    """Give values that differ in spelling alone their commonest one, or ask if they may be two."""
    counts = column.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    commonest: dict[str, str] = {}
    merged = {}
    for text in counts.index:
        usual = commonest.setdefault(spelling(text), text)
        if usual == text:
            continue
        is_common = counts[text] >= max(2, _COMMON_SHARE * counts[usual])
        if is_common and _case_may_count(text, usual) and not options.ignore_case:
            raise LuciolaError(
                f"Column {column.name!r} has both {usual!r} and {text!r} (line "
                f"{(column == text).idxmax()}). If they are two values, pass --exact-text; if they "
                "are one, pass --ignore-case."
            )
        merged[text] = usual
    if not merged:
        return column
    examples = listed((f"{old!r} as {new!r}" for old, new in merged.items()), 3)
    notes.append(f"{WARNING}in {column.name!r}, read {examples} (--exact-text keeps them apart)")
    return column.replace(merged)


def _case_may_count(*spellings: str) -> bool:
    """Whether these are codes, as Aa and AA or hid and hId are, and not a word typed two ways."""
    if len({text.casefold() for text in spellings}) > 1:
        return False
    words = [word for text in spellings for word in re.findall(r"[^\W\d_]+", text)]
    is_short = sum(map(len, words)) <= 2 * len(spellings) and spellings[0].casefold() != "no"
    return is_short or any(word not in (word.lower(), word.upper(), word.title()) for word in words)
