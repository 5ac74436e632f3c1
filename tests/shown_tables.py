"""Compares each table of a report's page with the CSV that the page offers for it."""

import base64
import csv
import io
import math
import re

from bs4 import BeautifulSoup

_NUMBER = re.compile(r"(<?)(?<!\w)(-?\d[\d,]*(?:\.\d+)?(?:e-?\d{1,3})?)(?!\w)(%?)")
_WORD = re.compile(r"[^\W\d_]{3,}")


def missing_from_csvs(page):
    """Return each label, number, word and ‡ that a row shows and its row of the CSV lacks."""
    missing = []
    figures = BeautifulSoup(page, "html.parser").select("figure:has(table)")
    assert figures
    for figure in figures:
        url = figure.select_one('a[download$=".csv"]')["href"]
        records = csv.DictReader(io.StringIO(base64.b64decode(url.partition(",")[2]).decode()))
        for row, record in zip(figure.table.tbody.find_all("tr"), records, strict=True):
            missing += [(figure["id"], item) for item in _missing_from(row, record)]
    return missing


def _missing_from(row, record):
    for reference in row.select('a[href^="#table-"]'):
        reference.decompose()
    text = " ".join(record.values()).replace("\N{MINUS SIGN}", "-")
    words = set(_WORD.findall(text.casefold()))
    stored = [_value(number) for _, number, _ in _NUMBER.findall(text.replace("e+", "e"))]
    is_prose = "prose" in row.find_parent("table").get("class", [])
    for cell in row.find_all(["th", "td"]):
        shown = cell.get_text(" ").replace("\N{MINUS SIGN}", "-")
        if is_prose:
            shown = shown.replace("Same:", "")  # that is a column's name
        yield from set(_WORD.findall(shown.casefold())) - words
        if "‡" in shown and not float(record.get("clear lead") or 0):
            yield "‡"
        for printed in _NUMBER.findall(shown):
            nearest = min(stored, key=lambda value: _error(value, *printed), default=math.inf)
            if _error(nearest, *printed) > 1:
                yield "".join(printed)
            elif not is_prose and cell.name == "td":  # one value cannot stand for two columns
                stored.remove(nearest)


def _value(number):
    return float(number.replace(",", ""))


def _error(value, less_than, number, percent):
    """How far a value is from a printed number, in units of the last digit that counts."""
    printed = _value(number)
    if less_than:
        return 0 if value <= printed else math.inf
    digits, _, exponent = number.partition("e")
    last_digit = 10.0 ** (int(exponent or 0) - len(digits.partition(".")[2]))
    last_digit = max(last_digit, 1e-5 * printed)  # a large floor ends in zeros that do not count
    return (
        min(abs(scale * value - printed) for scale in ((1, 100) if percent else (1,))) / last_digit
    )
