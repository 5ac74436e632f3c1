"""The report's sentences about results. Each takes its numbers from `Numbers`."""

from collections import Counter
from collections.abc import Iterator

from luciola.analysis.claims import unsolved_sets
from luciola.analysis.design import ALL, Design
from luciola.analysis.numbers import Numbers
from luciola.analysis.published import BEST_OF, published_figure
from luciola.analysis.sources_of_error import GAP_BANDS
from luciola.report.labels import counted, label, listed, scientific, signed, with_footnotes
from luciola.report.tables.comparison import friedman_statement
from luciola.report.tables.verdicts import findings


def _mean(numbers: Numbers, table: str, method: str) -> float:
    datasets = numbers.datasets(table)
    return numbers[table, ALL if len(datasets) > 1 else datasets[0], method, "mean"]


def _means(numbers: Numbers, table: str, methods: list[str] | None = None) -> str:
    present = [m for m in numbers.methods(table) if methods is None or m in methods]
    present.sort(key=lambda method: _mean(numbers, table, method))
    return listed(f"{label(method)} {_mean(numbers, table, method):.2f}" for method in present)


def verdicts(numbers: Numbers, design: Design) -> Iterator[str]:
    tally = Counter(finding.verdict for finding in findings(numbers, design))
    text = (
        f"This study ran {counted(len(numbers.methods('cep')), 'method')} on "
        f"{counted(len(design.datasets), 'data set')}, on the same "
        f"{counted(design.settings['splits'], 'random 75/25 split')} of each."
    )
    if tally:
        outcomes = listed(f"{count} {verdict}" for verdict, count in sorted(tally.items()))
        text += f" Each verdict follows from the results by a rule under Method: {outcomes}."
    yield text


def comparison(numbers: Numbers, design: Design) -> Iterator[str]:
    yield with_footnotes(
        f"From best to worst, the mean CEP is: {_means(numbers, 'cep')}. "
        f"{friedman_statement(numbers)}",
        numbers.methods("cep"),
    )


def optimum(numbers: Numbers, design: Design) -> Iterator[str]:
    text = (
        "Eq. 7 is convex and splits by class, so its exact minimum is each class's geometric "
        "median, and every optimizer can be measured against it."
    )
    if (bound := numbers.get("certificate", ALL, "exact", "largest")) is not None:
        text += (
            f" The solver's proven relative error is at most {scientific(bound)} on these splits."
        )
    total = len(numbers.datasets("gap"))
    solved = [
        f"{label(m)} {total - len(unsolved_sets(numbers, m))}" for m in numbers.methods("gap")
    ]
    yield text + (f" Sets solved, of {total}: {listed(solved)}." if solved else "")


def published(numbers: Numbers, design: Design) -> Iterator[str]:
    if not (figure := published_figure(numbers, ALL, "fa")):
        return
    cep, status = figure
    best = {k: numbers["best_of", ALL, "exact", f"k={k}"] for k in BEST_OF}
    nearest = min(best, key=lambda k: abs(best[k] - cep))
    yield with_footnotes(
        f"The published FA figures average {cep:.2f}{'*' * (status == 'recalled')}. The exact "
        f"minimum of the paper's objective averages {best[1]:.2f} on a random split, and "
        f"{best[nearest]:.2f} on the best of {counted(nearest, 'split')} for each set. The "
        "file-order split is shown because an agreement with it would suggest a fixed split; it "
        "would not prove one. Preprocessing that the paper does not describe could also matter.",
        [],
        recalled=status == "recalled",
    )


def differences(numbers: Numbers, design: Design) -> Iterator[str]:
    datasets = numbers.datasets("cep")
    where = datasets[0] if len(datasets) == 1 else ALL
    shares = {
        m: numbers.get("variance", where, m, "seed_share") for m in numbers.methods("variance")
    }
    sentences = []
    if known := [
        f"{share:.1f}% for {label(m)}" for m, share in shares.items() if share is not None
    ]:
        sentences.append(
            f"The optimizer's seed explains this share of the variance of CEP: {listed(known)}. "
            "The rest comes from the split."
        )
    bands = {band: numbers.get("gap_cep", where, ALL, f"excess:{band}") for band in GAP_BANDS}
    if costs := [
        f"{signed(cost)} at a gap of {b}" for b, cost in bands.items() if cost is not None
    ]:
        sentences.append(f"A run's CEP differs from the exact optimum's by {listed(costs)}.")
    if "scaling" in numbers:
        with_it, without = (_mean(numbers, "scaling", name) for name in ("scaled", "unscaled"))
        sentences.append(
            f"The exact optimum's mean CEP is {with_it:.2f} with scaling and {without:.2f} without."
        )
    if sentences:
        yield " ".join(sentences)


def hybrid(numbers: Numbers, design: Design) -> Iterator[str]:
    if "ablation" in numbers:
        yield (
            f"On {counted(design.side_splits, 'split')}, the mean CEP of the hybrid and its parts "
            f"is: {_means(numbers, 'ablation')}."
        )
    if "weights_cep" in numbers:
        yield (
            f"By how the vote is weighted, with {design.settings['vote_budget']:,} evaluations for "
            f"each optimizer: {_means(numbers, 'weights_cep')}."
        )


def harder_problems(numbers: Numbers, design: Design) -> Iterator[str]:
    if "mixed_cep" in numbers:
        yield (
            "The mixed objective is our extension: it counts training errors too, so it is not "
            f"convex and the optimizer can matter. The mean CEP: {_means(numbers, 'mixed_cep')}."
        )
    if {"fa", "rfa", "srfa"} <= set(numbers.methods("functions")):
        yield (
            "On the test functions, RFA† against FA shows what repulsion adds, and SRFA† against "
            "RFA† what scattering adds. Scattering redraws about one coordinate, which suits "
            "separable functions, so the rotated ones are the harder test."
        )


def method(numbers: Numbers, design: Design) -> Iterator[str]:
    yield (
        "We rerun firefly clustering (Senthilnath, Omkar and Mani, 2011) and the hybrid ensemble "
        "of Pandit (2017), working from one page of the first and one section of the second. "
        "Equation numbers are the first paper's. SRFA, and RFA without its scattering, are our "
        "reconstructions from the abstract of Pandit et al. (2018), so a verdict on them is not "
        "one on the authors' code."
    )
    yield (
        "Each split trains on 75% of the rows, drawn stratified, and every method meets the same "
        "splits. Preprocessing is fitted on the training rows: missing numbers take the mean, "
        "numbers are scaled to [0, 1], and each level of a nominal column becomes a 0/1 input. CEP "
        "is the percentage of test rows misclassified."
    )
    yield (
        "A centroid method has one centroid for each class and sends a row to the nearest. An "
        f"optimizer searches for all of them at once, with {design.settings['budget']:,} "
        "evaluations of Eq. 7: the mean distance from each training row to its own class's "
        "centroid. The built-in optimizers' settings were chosen on made-up data."
    )
    if "hybrid" in numbers.methods("cep"):
        yield (
            "The hybrid is a weighted sum of the confidences of a complementary, a class-specific "
            "and a clustered ensemble, with weights fitted out of fold on the training rows. Its "
            "mix of a tree, a logistic regression and an SVM was preferred to trees alone after "
            "both had been seen on the benchmark sets, which flatters it a little. Random forest, "
            "SVC and logistic regression have scikit-learn's default settings."
        )
