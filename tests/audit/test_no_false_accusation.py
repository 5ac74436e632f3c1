"""Tables whose numbers were once called impossible or rare, or were refused, in error."""

from pathlib import Path

import pytest

pytestmark = pytest.mark.usefixtures("no_figures")

INPUTS = Path(__file__).with_name("inputs")
DISTANCE = "--measure", "distance"
SQUARES = "the least sum of squared distances"
IN_UNIT_RANGE = " with each column scaled to [0, 1]"


def test_our_own_results_on_scaled_iris(audited):
    found = audited(INPUTS / "scaled.csv", *DISTANCE)
    assert list(found["finding"]) == ["other reading"] * 3
    assert set(found["reading"]) == {f"the least sum of distances{IN_UNIT_RANGE}"}
    found = audited(INPUTS / "scaled.csv", *DISTANCE, "--scaling", "min-max")
    assert list(found["finding"]) == ["ordinary"] * 3


def test_sums_of_squares_and_sums_on_scaled_rows_each_name_their_reading(audited):
    found = audited(INPUTS / "sse.csv", *DISTANCE).set_index("value")
    assert set(found["finding"]) == {"other reading"}
    assert found["reading"][["79.35", "85.20", "7.10", "49.10", "88.72", "1279.97"]].to_list() == [
        SQUARES,
        SQUARES,
        SQUARES + IN_UNIT_RANGE,
        SQUARES + IN_UNIT_RANGE,
        f"the least sum of distances{IN_UNIT_RANGE}",
        f"{SQUARES} with each column standardised",
    ]


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("other_measures.csv", ["other reading", "undecided", "other reading", "undecided"]),
        ("differences.csv", ["ordinary"] * 2 + ["undecided"] * 2),  # its gap is no claim
        ("k_columns.csv", ["ordinary"] * 3),
        ("k_in_heading.csv", ["ordinary"] * 2),
        ("k_in_title.csv", ["ordinary"] * 2),
        ("table.tex", ["ordinary"] * 4),
        ("pdf_text.txt", ["ordinary"] * 4),
        ("big_power.csv", ["ordinary", "undecided"]),
    ],
)
def test_tables_with_no_impossible_number(audited, file, expected):
    assert list(audited(INPUTS / file, *DISTANCE)["finding"]) == expected


def test_markdown_is_read_without_its_marks(audited):
    found = audited(INPUTS / "table.md", *DISTANCE)
    assert found[["dataset", "method"]].to_numpy().tolist() == [["Iris", "Alpha"]]


@pytest.mark.parametrize(
    ("table", "flags", "expected"),
    [
        # A column of percentages under an unknown heading, whose 89.33 is just under iris's floor.
        (
            "Set,A,CA\nIris,96.66,89.33\nWine,16292.18,70.22",
            [],
            ["ordinary", "undecided", "ordinary", "undecided"],
        ),
        # The same in a table about one set.
        (
            "Set,Method,SICD,CA\nIris,K-means,97.33,89.33\n,Ours,96.66,90.00",
            [],
            ["ordinary", "undecided", "ordinary", "undecided"],
        ),
        ("Set,Method,SICD,PCC (%)\nIris,Ours,96.66,92.00", [], ["ordinary", "undecided"]),
        # A poor run that happens to end near another reading's optimum.
        ("Set,A,B\nIris,96.65589,128.40420", [], ["ordinary", "ordinary"]),
        # Too few digits to tell.
        ("Set,A\nWine,1.6E+4", [], ["undecided"]),
        # Four centres, which the table does not mention.
        ("Set,A,B,C\nIris,83.12,83.80,88.20", [], ["other reading"] * 3),
        # R and MATLAB divide by n - 1, and R's iris is the corrected one.
        (
            "Set,A,B,C\nIris,140.97,140.10,138.89",
            ["--measure", "sse", "--scaling", "standard"],
            ["ordinary", "other reading", "other reading"],
        ),
        # Poor searches on squares, of which one ends just under the floor for distances.
        ("Set,A,B,C\nIris,95.10,110.3,121.7", [], ["undecided", "ordinary", "ordinary"]),
        # Distances that the reviewer took for squares. Only the right flag may accuse.
        (
            "Set,A,B,C\nIris,96.66,97.33,94.20",
            ["--measure", "sse"],
            ["other reading", "other reading", "undecided"],
        ),
    ],
)
def test_neighbours_clear_a_number(audited, table, flags, expected):
    assert list(audited(table, *(flags or DISTANCE))["finding"]) == expected


def test_a_number_under_both_versions_of_iris_is_impossible(audited):
    found = audited("Set,A,B,C\nIris,96.54,96.55,94.20", *DISTANCE)
    assert list(found["finding"]) == ["other reading", "other reading", "impossible"]


def test_other_versions_of_a_set(audited, all_sets):
    table = "Set,A,B\nEcoli,61.88,62.5\nHeart,10622.98,10630.4\nGlass,196.2,199.0\nCredit,5.0e5,"
    found = audited(table, *DISTANCE)
    assert "impossible" not in set(found["finding"])
    assert "ecoli-whole" in found["evidence"][1]
    assert list(found["finding"][2:4]) == ["ordinary"] * 2
    assert "taken for statlog-heart" in found["doubts"][2]
    assert all("7 centres" in evidence for evidence in found["evidence"][4:6])


def test_runs_on_the_whole_of_ecoli_that_straddle_our_versions_optimum(audited, all_sets):
    table = "Set,A,B,C\nIris,97.33,96.89,96.66\nEcoli,65.88,64.25,63.44"
    assert "impossible" not in set(audited(table, *DISTANCE)["finding"])


def test_sizes_beside_a_name_choose_the_version(audited, all_sets):
    found = audited(
        "Set,Instances,Features,Classes,A,B\nIris,150,4,3,97.33,96.66\nEcoli,336,7,8,66.10,63.90\n"
        "Glass,214,9,7,211.2,203.9\nCancer,683,9,2,2987.19,",
        *DISTANCE,
    )
    assert set(found["finding"]) == {"ordinary"}
    assert found["assumptions"].str.contains("ecoli-whole|7 centres|cancer-int").sum() == 5


def test_a_rate_is_not_rare_if_its_name_may_mean_another_set(audited, all_sets):
    table = "Set,1-NN\nVowel,99.05\nTelugu vowel,99.05"
    assert list(audited(table, "--measure", "accuracy")["finding"]) == ["undecided", "rare"]
    assert audited(table, "--measure", "accuracy", "--set", "Vowel=vowel")["finding"][0] == "rare"


def test_a_textbook_methods_own_result_on_ten_folds(audited, all_sets, capsys):
    found = audited("Table 1: 10-fold\nSet,LDA\nSeeds,97.14", "--measure", "accuracy")
    assert (found["finding"][0], found["model"][0]) == ("ordinary", "lda")
    assert capsys.readouterr().err.count("Fitting") == 1  # the usual models are stored


def test_a_mean_is_not_judged_as_one_run(audited):
    found = audited(INPUTS / "mean_of_30.csv", "--measure", "accuracy")
    assert list(found["finding"]) == ["rare", "ordinary"]
    table = "Set,Mean,Best\nIris,97.5,100\nBalance,97.0,"
    found = audited(table, "--measure", "accuracy", "--replace")
    assert list(found["finding"]) == ["undecided", "ordinary", "rare"]
    assert "--runs" in found["evidence"][0]
    assert audited(table, "--measure", "accuracy", "--runs", 100)["finding"][0] == "rare"


def test_a_figure_is_rare_only_if_it_is_so_for_each_usual_model(audited):
    (found,) = audited(INPUTS / "svm.csv", "--measure", "accuracy").itertuples()
    assert (found.finding, found.model) == ("ordinary", "svc")
    assert all(m in found.evidence for m in ("centroid", "Logistic", "SVC", "Random forest"))
    found = audited(INPUTS / "svm.csv", "--measure", "accuracy", "--model", "exact")
    assert list(found["finding"]) == ["rare"]


def test_a_workbooks_percentages(audited, all_sets):
    found = audited(INPUTS / "percent.xlsx", "--measure", "cep")
    assert list(found["value"]) == ["40.00", "27.00"]
    assert list(found["finding"]) == ["ordinary"] * 2


def test_cmc_by_its_name(audited, all_sets):
    found = audited(INPUTS / "cmc.csv", *DISTANCE)
    assert list(found["finding"]) == ["ordinary", "impossible"]
    assert found["best_known"][0] == pytest.approx(5532.18472)


@pytest.mark.slow
def test_cmc_from_a_file_that_declares_its_numbers_nominal(audited, set_files):
    arff = "--set", f"CMC={set_files}/wider/cmc.arff", "--target", "Contraceptive_method_used"
    found = audited(INPUTS / "cmc.csv", *DISTANCE, *arff)
    assert list(found["finding"]) == ["ordinary", "impossible"]
    assert found["best_known"][0] == pytest.approx(5532.18472)


@pytest.mark.slow
def test_each_file_has_its_own_target(audited, set_files):
    folder = set_files / "clustering"
    haberman = "--set", f"Haberman={folder}/haberman.data", "--target", 4
    cmc = "--set", f"CMC={folder}/cmc.data", "--target", 10
    found = audited(INPUTS / "two_files.csv", *DISTANCE, *haberman, *cmc)
    assert list(found["best_known"]) == pytest.approx([5532.18472, 2566.9889])


@pytest.mark.parametrize(
    ("claims", "data", "target", "finding"),
    [
        ("claim_toy.csv", "spaced.txt", "y", "ordinary"),
        ("claim_rising.csv", "rising_first_row.csv", "1", "impossible"),
    ],
)
def test_a_users_set_needs_no_flag_but_its_target(audited, claims, data, target, finding):
    found = audited(INPUTS / claims, *DISTANCE, "--set", f"Toy={INPUTS / data}", "--target", target)
    assert list(found["finding"]) == [finding]


def test_the_error_of_clusters_matched_to_classes(audited, all_sets):
    found = audited(INPUTS / "cluster_error.csv", "--measure", "cluster-error")
    # No start reaches glass's 36.51 one to one, but a sixth of Cooper's do by the commonest class.
    assert list(found["finding"]) == ["ordinary"] * 5 + ["other reading"]
    found = audited(
        "Set,K-means\nGlass,41.59\nCMC,54.38", "--measure", "cluster-error", "--replace"
    )
    assert list(found["finding"]) == ["other reading"] * 2
    assert "commonest class" in found["reading"][0]


def test_a_neighbour_shows_that_clusters_were_matched_one_to_one(audited, all_sets):
    # Our starts often end at 52.80 when matched one to one, and seldom by the commonest class.
    found = audited("Set,Alpha,Beta\nGlass,52.80,36.51", "--measure", "cluster-error")
    assert list(found["finding"]) == ["ordinary", "rare"]
