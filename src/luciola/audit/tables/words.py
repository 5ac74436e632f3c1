"""What the words and cells of a paper's table mean."""

import re
from collections.abc import Iterable

from luciola.audit.dataset_names import is_named_set
from luciola.audit.printed_number import PrintedNumber

_BLANK = re.compile(r"[-\u2013\u2014\u2212?/]*|n/?a|nan|n\.a\.", re.IGNORECASE)
_STATISTIC = re.compile(
    r"(?<![\w-])(?<!DE/)(?:(?P<best>f?best)|(?P<worst>f?worst)|(?P<median>median)"
    r"|(?P<mean>f?mean|average|aver|f?avg|ave|\u03bc)"
    r"|(?P<min>f?min|minimum)|(?P<max>f?max|maximum))(?![\w-]|\sshift|\slink)",
    re.IGNORECASE,
)
_DEVIATION = re.compile(
    r"(?<!\w)(?:s\.? ?d|f?std|(?:std?|standard)[. ]*(?:dev|err)\w*|stdv|sem|dev|deviations?"
    r"|var|variance|\u03c3)(?![\w-])|^(?:standard|s\.?e\.?|±)$"
    r"|\bdesvi|\bdeviaz|écart.type|abweichung|标准偏?差|方差",
    re.IGNORECASE,
)
_NO_CLAIM = re.compile(
    r"(?<![\w-])(?:rank|ranks|ranking|gap"
    r"|time|runtime|cpu|n?fes?|evaluations|iterations|p.?values?|sig|success"
    r"|f.?(?:measure|score)|instances|samples|objects|size|features|attributes|dimensions?"
    r"|classes|sensitivity|specificity|precision|recall|f1|auc|train|training"
    r"|nmi|ari|purity|silhouette|index)(?![\w-])|^(?:p|sr)$",
    re.IGNORECASE,
)
_WITH_SPREAD = re.compile(
    r"(?:(?<=[\w)%.])\s*\(?(?:±|\+/?-)|(?:(?<=mean)|(?<=average)|(?<=avg))\.?\s*[(/])"
    r"\s*(?:s\.?d|st(?:andar)?d|st\.? ?dev|sem|\u03c3|var)[\w. ]*",
    re.IGNORECASE,
)
_FAMILY_WORDS = {
    "error": re.compile(
        r"\b(?:cep|error rates?|misclassification|(?:classification|cluster\w*)[ -]errors?)\b"
        r"|^errors?\b",
        re.IGNORECASE,
    ),
    "accuracy": re.compile(r"\bacc(?:uracy|uracies)?\b", re.IGNORECASE),
    "sum": re.compile(
        r"\b(?:distances?|sicd|sse|wcss|sums? of (?:the )?square[sd]|cluster variance)\b",
        re.IGNORECASE,
    ),
}
FAMILY = {
    "cep": "error",
    "accuracy": "accuracy",
    "distance": "sum",
    "sse": "sum",
    "cluster-error": "error",
}
"""Each measure's family. Papers call the measures of one family by each other's names."""
_SUMMARY = re.compile(
    r"(?!.*(?:shift|link))(?:mean|aver|avg|overall|total|sum\b|wins?\b|w/|\+ ?/|friedman).*", re.I
)
_CITATION = re.compile(
    r"\s*\[[\d,\s\u2013-]+\]|\s*\([A-Z][^()=\d]+, (?:19|20)\d\d[a-z]?\)|[*†‡§⁰¹²³⁴-⁹]+$"
)
_SET_HEADING = r"(?:name of (?:the )?)?(?:data[ _-]?(?:sets?|bases?)?|sets?|problems?)(?: names?)?"
_METHOD_HEADING = r"methods?|algorithms?|alg\.?|classifiers?|techniques?|approach(?:es)?|models?"
_OTHER_HEADING = (
    r"names?|criteri(?:a|on)|measures?|metrics?|stat(?:s|istics?)?\.?|indicators?|items?"
)

CAPTION = re.compile(r"(?i:table|tab\.)\s*(?:[A-Z]?\.?\d+(?:\.\d+)?[a-z]?|[IVXL]+)\b[.:]?")
"""How a caption starts."""
CONTINUED = re.compile(r"\W*(?:continued|cont'?d?)\b.{0,25}", re.IGNORECASE)
CLUSTERS = re.compile(
    r"k|(?:(?:n|no\.?|num\.?|number|#)[\s_]*(?:of[\s_])?)?clusters?(?: number)?(?:,? \(?k\)?)?",
    re.IGNORECASE,
)
"""The heading of a column that gives the number of clusters."""
SIZES = re.compile(r"n|d|no\.?|#|test|inputs?|class", re.IGNORECASE)
"""The heading of a column that holds no claims if its numbers are whole."""
SET_HEADING = re.compile(_SET_HEADING, re.IGNORECASE)
METHOD_HEADING = re.compile(_METHOD_HEADING, re.IGNORECASE)
STUB_HEADING = re.compile(f"{_SET_HEADING}|{_METHOD_HEADING}|{_OTHER_HEADING}", re.IGNORECASE)
"""The heading of a stub: a column that names the rows."""


def is_blank(cell: str) -> bool:
    """Whether the cell is empty, or holds a sign for no value, such as a dash."""
    return bool(_BLANK.fullmatch(cell))


def is_number(cell: str) -> bool:
    """Whether the cell holds a number of any kind, which may be negative or in brackets."""
    cell = cell.lstrip("([±<>+-\N{MINUS SIGN} ")
    return any(
        PrintedNumber.read(text, mark) for text in (cell, cell.rstrip(")]")) for mark in ".,"
    )


def is_whole(cell: str) -> bool:
    """Whether the cell holds a whole number and no more."""
    return cell.removesuffix(".").isdecimal()


def is_word(cell: str) -> bool:
    """Whether the cell holds letters, and neither a number nor a sign for no value."""
    return any(map(str.isalpha, cell)) and not is_blank(cell) and not is_number(cell)


def is_spread(cell: str) -> bool:
    """Whether the cell holds only what is printed after a value, as `(0.01)` or `± 0.01`."""
    is_bracketed = cell.startswith(("(", "[")) and cell.endswith((")", "]"))
    return (is_bracketed or cell.startswith(("±", "+/-"))) and is_number(cell.replace("+/-", "±"))


def shows_deviation(cell: str) -> bool:
    """Whether the cell gives a deviation. A whole number in brackets is more often a rank."""
    return bool(re.search(r"±|\+/?-\s*\d|\\pm|\(\s*\d*[.,]\d", cell))


def statistic_in(labels: Iterable[str]) -> str:
    """Return "best", "worst", "mean", "median", "min" or "max" if a label says so, or else "".

    A label that is nothing but such a word goes before one that holds it.
    """
    labels = [label.replace("_", " ").removesuffix(".") for label in labels]
    for find in (_STATISTIC.fullmatch, _STATISTIC.search):
        for label in labels:
            if found := find(label):
                return str(found.lastgroup)
    return ""


def is_statistic(label: str) -> bool:
    """Whether the label starts with a word such as Best or Mean."""
    return bool(_STATISTIC.match(without_spread(label))) and "link" not in label.lower()


def without_statistic(label: str) -> str:
    """Drop the statistic from a label such as "Iris (Mean ± SD)"."""
    rest = _STATISTIC.sub("", _WITH_SPREAD.sub("", label).replace("_", " "))
    return re.sub(r"\(\s*\)", "", rest).strip(" .") if statistic_in([label]) else label


def without_spread(label: str) -> str:
    """Drop the spread from a label such as "Mean ± SD", whose cells still hold claims."""
    return _WITH_SPREAD.sub("", label.replace("_", " ").removeprefix("f "))


def families_in(text: str) -> set[str]:
    """Return the families of the measures that the text names."""
    text = without_spread(text)
    return {family for family, words in _FAMILY_WORDS.items() if words.search(text)}


def is_deviation(label: str) -> bool:
    """Whether the label is that of standard deviations, or of another measure of spread."""
    label = re.sub(r"(?i)cluster variance", "", without_spread(label))
    return bool(_DEVIATION.search(re.sub(r"(?<=[a-zA-Z])(?=Std)", " ", label)))


def is_no_claim(label: str, measure: str = "") -> bool:
    """Whether a row's or column's label names something other than the claimed measure."""
    if _is_file_name(label):
        return False
    named = families_in(label)
    if measure and named and FAMILY[measure] not in named:
        return True
    return is_deviation(label) or bool(_NO_CLAIM.search(without_spread(label)))


def is_qualifier(label: str) -> bool:
    """Whether the label says what kind of number stands under it, and not whose it is."""
    return is_statistic(label) or is_no_claim(label) or bool(families_in(label))


def is_summary(label: str) -> bool:
    """Whether a label that stands among sets or methods is that of their average or total."""
    return bool(_SUMMARY.fullmatch(label)) and not _is_file_name(label)


def _is_file_name(label: str) -> bool:
    return bool(re.search(r"\.[a-z]{2,}$", label)) and not re.search(r"(?i)\.(dev|err)$", label)


def set_name(label: str) -> str:
    """Return a set's name without its citation, footnote mark, place in a list, or lone k."""
    name = re.sub(r"(?i),?\s*(?:\(k\s*=\s*\d+\)|(?<=\s)k\s*=\s*\d+)$", "", label)
    name = _CITATION.sub("", name).strip(" *")
    unnumbered = re.sub(r"^(?:\d+[.)]?|\(?[a-z]\))\s+", "", name)
    return unnumbered if is_named_set(unnumbered) else name


def names_set(label: str) -> bool:
    """Whether the label is one of the usual names of our sets."""
    return is_named_set(set_name(label))
