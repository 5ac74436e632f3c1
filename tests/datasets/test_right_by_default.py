"""Files that a careless reader gets wrong in silence give the right table, or a question."""

from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from luciola import LuciolaError, read_table
from luciola.cli import main
from luciola.datasets.readers import workbook

INPUTS = Path(__file__).parent / "inputs"
_rng = np.random.default_rng(0)
TABLE = pd.DataFrame(_rng.normal(10, 2, (60, 2)).round(2), columns=["u", "v"])
TABLE["y"] = np.repeat(["a", "b", "c"], 20)


@pytest.fixture
def read(tmp_path):
    def read(table, target="y", header=True, **options):
        table.to_csv(tmp_path / "t.csv", index=False, header=header)
        return read_table(tmp_path / "t.csv", target, **options)

    return read


@pytest.mark.parametrize(
    ("file", "target", "shape", "classes"),
    [
        ("rising_first_row.csv", 1, (12, 3), 3),
        ("savetxt.csv", None, (12, 3), None),
        ("codes_no_header.data", 5, (14, 4), 2),
        ("double_tabs.txt", 4, (30, 3), 3),
        ("spaced.txt", 3, (24, 2), 3),
        ("short_header.data", 1, (12, 3), 2),
        ("sparse.libsvm", 1, (14, 3), 2),
        ("cl_total.csv", None, (60, 2), None),
        ("cmp_total.csv", "y", (60, 2), 3),
        ("id_first.csv", "y", (120, 3), 2),
        ("id_second.csv", "y", (120, 4), 2),
        ("id_repeat.csv", "y", (120, 3), 2),
    ],
)
def test_a_file_needs_only_its_target(file, target, shape, classes):
    table = read_table(INPUTS / file, target)
    assert table.data.shape == shape
    assert (classes and table.target.nunique()) == classes
    assert "warning" not in str(table.notes)
    assert not {"sample_no", "patient_id"} & set(table.data)


# From the sets' own descriptions: the target, the rows, the inputs, the classes, and any id.
REAL = {
    "uci/balance-scale.data": (1, 625, 4, 3, None),
    "uci/breast-cancer-wisconsin.data": (11, 699, 9, 2, 1),
    "uci/crx.data": (16, 690, 15, 2, None),
    "uci/dermatology.data": (35, 366, 34, 6, None),
    "uci/ecoli.data": (9, 336, 7, 8, None),
    "uci/glass.data": (11, 214, 9, 6, None),
    "uci/horse-colic.data": (23, 299, 26, 3, 3),  # one row of each has no outcome
    "uci/horse-colic.test": (23, 67, 26, 3, 3),
    "uci/iris.data": (5, 150, 4, 3, None),
    "uci/new-thyroid.data": (1, 215, 5, 3, None),
    "uci/pima-indians-diabetes.data": (9, 768, 8, 2, None),
    "uci/processed.cleveland.data": (14, 303, 13, 5, None),
    "uci/wdbc.data": (2, 569, 30, 2, 1),
    "uci/wine.data": (1, 178, 13, 3, None),
    "clustering/bupa.data": (7, 345, 6, 2, None),
    "clustering/cmc.data": (10, 1473, 9, 3, None),
    "clustering/data_banknote_authentication.txt": (5, 1372, 4, 2, None),
    "clustering/haberman.data": (4, 306, 3, 2, None),
    "clustering/heart.dat": (14, 270, 13, 2, None),
    "clustering/ionosphere.data": (35, 351, 34, 2, None),
    "clustering/seeds_dataset.txt": (8, 210, 7, 3, None),
    "clustering/sonar.data": (61, 208, 60, 2, None),
    "clustering/transfusion.data": (5, 748, 4, 2, None),
    "clustering/vowel.dat": (1, 871, 3, 6, None),
    "clustering/yeast.data": (10, 1484, 8, 10, None),
    "clustering/zoo.data": (18, 101, 16, 7, None),
}


@pytest.mark.parametrize("file", REAL)
def test_a_real_file_needs_only_its_target_or_asks_about_its_id(file, shared):
    target, rows, inputs, classes, unnamed_id = REAL[file]
    path = shared / "datasets" / file
    if unnamed_id:
        with pytest.raises(LuciolaError, match=f"may be an id.*--drop '{unnamed_id}'.*--numeric"):
            read_table(path, target)
    table = read_table(path, target, drop=unnamed_id)
    assert (*table.data.shape, table.target.nunique()) == (rows, inputs, classes)


def test_every_real_file_is_tested(shared):
    files = [f for kind in ("uci", "clustering") for f in (shared / "datasets" / kind).iterdir()]
    assert {f"{f.parent.name}/{f.name}" for f in files if f.suffix != ".tsv"} == set(REAL)


SERIALS = 1000 + np.cumsum(_rng.integers(1, 200, 60))
SHUFFLED = _rng.permutation(60)


@pytest.mark.parametrize("position", [0, 1, 3])
@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Sample code number", SERIALS),
        ("SpecimenID", _rng.permutation(SERIALS)),
        ("anything", 501 + SHUFFLED),
        ("anything", np.maximum(1, SHUFFLED)),
        ("anything", [f"s{n}" for n in SERIALS]),
    ],
    ids=["numbered", "named", "counted", "miscounted", "coded"],
)
def test_an_id_is_left_out_wherever_it_stands(name, values, position, read):
    table = TABLE.copy()
    table.insert(position, name, values)
    assert list(read(table.iloc[SHUFFLED]).data) == ["u", "v"]


@pytest.mark.parametrize("order", [range(60), SHUFFLED], ids=["in order", "shuffled"])
@pytest.mark.parametrize("serials", [SERIALS, np.arange(60) * 13], ids=["long", "short"])
@pytest.mark.parametrize("factor", [1, 500], ids=["alone", "among like numbers"])
def test_distinct_numbers_that_follow_the_class_are_a_question(order, serials, factor, read):
    table = TABLE.assign(v=(TABLE["v"] * factor).round(2), Probe=serials).iloc[order]
    with pytest.raises(LuciolaError, match=r"'Probe' may be an id.*--drop.*--numeric"):
        read(table)
    assert list(read(table, drop="Probe").data) == ["u", "v"]
    assert list(read(table, numeric="Probe").data) == ["u", "v", "Probe"]


def test_coordinates_amounts_and_measurements_are_no_ids(read):
    points = pd.DataFrame(_rng.integers(10**5, 10**6, (60, 2))).sort_values(0)
    assert read(points, None, header=False).data.shape == (60, 2)
    amounts = TABLE.assign(w=_rng.lognormal(8, 0.8, 60).round())
    assert read(amounts, 3, header=False).data.shape == (60, 3)
    for name in ("patients", "index", "key", "Pipe ID (mm)", "uric_acid"):
        assert name in read(TABLE.assign(**{name: _rng.integers(0, 20, 60)})).data
    assert "income" in read(TABLE.assign(income=_rng.integers(20_000, 90_000, 60))).data


@pytest.mark.parametrize("values", [np.arange(60) // 2, [f"p{n // 4}" for n in range(60)]])
def test_a_subject_is_no_input_and_is_asked_about_if_it_has_no_such_name(values, read):
    for options in ({}, {"drop": "patient_id"}):
        named = read(TABLE.assign(patient_id=values), **options)
        assert list(named.data) == ["u", "v"]
        assert pd.factorize(named.groups)[0].tolist() == pd.factorize(pd.Series(values))[0].tolist()
    assert read(TABLE.assign(patient_id=values), no_groups=True).groups is None
    with pytest.raises(LuciolaError, match=r"'tree' may be an id.*share a class.*--groups 'tree'"):
        read(TABLE.assign(tree=values))
    assert list(read(TABLE.assign(tree=values), groups="tree").groups) == list(named.groups)


def test_a_subject_is_asked_about_though_a_label_differs_or_its_id_has_fractions(read):
    table = TABLE.assign(animal=[f"m{n // 3}" for n in range(60)])  # two straddle the classes
    with pytest.raises(LuciolaError, match="'animal' may be an id"):
        read(table)
    with pytest.raises(LuciolaError, match="'sample_id' may be an id"):
        read(TABLE.assign(sample_id=np.arange(60) // 3 + np.arange(60) % 3 / 10))


@pytest.mark.parametrize(
    "form",
    ["phon_R01_S{0}_{1}", "{0}-{1}", "S{0}R{1}", "m{0}/{1}_left.nii.gz", "S{0}_v{2} ({1}).jpg"],
)
@pytest.mark.parametrize("options", [{}, {"groups": "name"}])
def test_a_subject_inside_a_rows_id_is_found(form, options, read):
    names = [form.format(n // 4, n % 4, n % 2) for n in range(60)]
    found = read(TABLE.assign(name=names), **options)
    assert list(found.data) == ["u", "v"]
    assert pd.factorize(found.groups)[0].tolist() == [n // 4 for n in range(60)]


def test_a_few_named_subjects_are_found_and_a_class_in_an_id_is_none(read):
    people = np.repeat(["Ann", "Bo", "Cy", "Dag", "Éva", "芳"], 10)
    assert len(set(read(TABLE.assign(name=[f"{p}_{n}" for n, p in enumerate(people)])).groups)) == 6
    assert read(TABLE.assign(name=[f"{y}_{n}" for n, y in enumerate(TABLE["y"])])).groups is None


def test_groups_that_join_no_rows_are_refused(read):
    with pytest.raises(LuciolaError, match="No two rows share a value of 'name'"):
        read(TABLE.assign(name=[f"P-{n:03}" for n in range(60)]), groups="name")


def test_a_question_offers_only_groups_that_keep_a_known_subject_whole(read):
    table = TABLE.assign(patient_id=np.arange(60) // 2)
    with pytest.raises(LuciolaError, match="--groups 'familyid'"):
        read(table.assign(familyid=np.arange(60) // 6))
    table["taskid"] = np.arange(60) % 12
    with pytest.raises(LuciolaError, match="'taskid' may be an id") as question:
        read(table)
    assert "--groups" not in str(question.value)
    assert "one 'patient_id' be split up" in str(read(table, groups="taskid").notes)


def test_the_counters_of_a_shuffled_table_are_no_ranks(read):
    counters = {name: np.arange(60) + start for start, name in enumerate(["a", "Id", "b", "c"])}
    table = TABLE.assign(y=TABLE["y"].to_numpy()[SHUFFLED], **counters)
    assert list(read(table.sample(frac=1, random_state=0)).data) == ["u", "v"]


@pytest.mark.parametrize(
    ("name", "values", "classes"),
    [
        ("litter", np.arange(60) // 3 + 1, ["a", "b"] * 30),
        ("userid", np.arange(60) % 12 + 700, _rng.choice(["a", "b"], 60)),
        ("rat", [f"A{n // 10}" for n in range(60)], (["a"] * 10 + ["b"] * 10) * 3),
        ("custid", _rng.permutation(SERIALS), TABLE["y"]),
        ("score", 100 + np.argsort(np.argsort(np.arange(60) + _rng.normal(0, 9, 60))), TABLE["y"]),
    ],
)
def test_other_likely_ids_are_a_question(name, values, classes, read):
    with pytest.raises(LuciolaError, match=f"{name!r} may be an id"):
        read(TABLE.assign(**{name: values}, y=classes))


def test_serial_numbers_in_batches_of_one_class_are_a_question(read):
    serials = np.cumsum(np.random.default_rng(0).integers(1, 200, 300))
    table = pd.concat([TABLE] * 5).assign(Probe=serials, y=np.repeat(["a", "b"] * 3, 50))
    with pytest.raises(LuciolaError, match="'Probe' may be an id"):
        read(table.sample(frac=1, random_state=0))


def test_one_question_names_every_doubtful_column(read):
    with pytest.raises(LuciolaError, match=r"'Probe' may be an id.*in doubt: 'Tube'"):
        read(TABLE.assign(Probe=SERIALS, Tube=SERIALS * 3))


def test_several_columns_of_ranks_are_inputs_unless_one_parts_the_classes(read):
    rng = np.random.default_rng(0)
    ranks = {name: rng.permutation(60) + 1 for name in ("wealth", "clergy", "crime", "lottery")}
    assert list(read(TABLE.assign(**ranks)).data) == ["u", "v", *ranks]
    with pytest.raises(LuciolaError, match="'visit' may be an id"):
        read(TABLE.assign(**ranks, visit=np.arange(60)).iloc[SHUFFLED])


def test_a_column_that_alone_tells_the_class_is_named(read):
    table = TABLE.assign(stage=TABLE["y"].map({"a": 3, "b": 1, "c": 2}))
    assert "'stage' alone tells the class" in str(read(table).notes)
    assert "alone" in str(read(table.assign(stage=table["stage"].drop(7))).notes)
    assert "alone" not in str(read(table, numeric="stage").notes)
    assert "alone" not in str(read(table.assign(stage=np.arange(60) % 3)).notes)


def test_a_few_numbers_and_a_common_word_are_categories(read):
    doors = read(TABLE.assign(doors=["2", "3", "4", "5more"] * 15)).data["doors"]
    assert list(doors.cat.categories) == ["2", "3", "4", "5more"]
    with pytest.raises(LuciolaError, match="'not recorded'"):
        read(TABLE.assign(nodes=[0, 1, 2, 4, 8, "not recorded"] * 10))


def test_of_two_ids_the_one_that_holds_the_other_is_the_subject(read):
    table = TABLE.assign(visit_id=np.arange(60) // 2, patient_id=np.arange(60) // 4)
    assert len(set(read(table).groups)) == 15
    with pytest.raises(LuciolaError, match=r"Both .* are ids that repeat.*--groups"):
        read(table.assign(visit_id=np.arange(60) % 20))


def summary(name, statistic, rows=TABLE):
    return pd.DataFrame([rows[["u", "v"]].agg(statistic).round(2)]).assign(y=name)


WITH_TOTALS = {
    "in another language": [TABLE, summary("Gesamt", "sum")],
    "with no name": [TABLE, summary("", "sum")],
    "first": [summary("All", "sum"), TABLE],
    "statistics": [TABLE, *(summary(name, name) for name in ("mean", "std", "min", "max"))],
    "of other rows": [TABLE, summary("Total", "sum", TABLE[:50])],
    "above a note": [
        TABLE,
        summary("All", "sum", TABLE[2:]),
        pd.DataFrame({"u": ["From our lab"]}),
    ],
    "a range": [TABLE, summary("low", "min"), summary("high", "max")],
    "subtotals": [
        *(part for y, rows in TABLE.groupby("y") for part in (rows, summary(f"{y}s", "sum", rows))),
        summary("All", "sum"),
    ],
}


@pytest.mark.parametrize("form", WITH_TOTALS)
@pytest.mark.parametrize("target", ["y", None])
def test_totals_are_left_out(form, target, read):
    table = read(pd.concat(WITH_TOTALS[form]), target)
    assert table.data[["u", "v"]].equals(TABLE[["u", "v"]])
    assert "of totals" in str(table.notes)


def test_a_total_can_be_kept_and_gets_no_label_among_new_rows(read):
    table = pd.concat([TABLE, summary("Total", "sum")])
    assert len(read(table, keep="Total").data) == 61
    assert len(read(table, like=read(TABLE)).data) == 60


def test_each_groups_mean_is_no_class(read):
    parts = [part for _, rows in TABLE.groupby("y") for part in (rows, summary("m", "mean", rows))]
    assert read(pd.concat(parts)).target.equals(TABLE["y"])


def test_a_class_that_ends_each_subjects_visits_is_no_mean(read):
    rng = np.random.default_rng(0)
    subjects = pd.DataFrame(rng.normal(50, 9, (15, 2)).round(1), columns=["age", "weight"])
    visits = subjects.loc[subjects.index.repeat(4)]
    table = visits.assign(
        pulse=rng.normal(70, 9, 60).round(1), y=["sit", "walk", "run", "lie"] * 15
    )
    assert len(read(table).data) == 60


def test_a_row_is_no_total_or_remark_by_its_words_alone(read):
    assert len(read(TABLE.assign(grade=["good"] * 59 + ["Average"])).data) == 60
    for word in ("<0.1", "refused"):
        table = TABLE.astype(object)
        table.loc[[0, 30, 59], ["u", "v"]] = word
        with pytest.raises(LuciolaError, match=f"line 2 has '{word}'"):
            read(table)


def test_no_ordinary_row_is_taken_for_a_total(read):
    for seed in range(12):
        rng = np.random.default_rng(seed)
        values = rng.integers(-(seed % 2), 2 + seed // 4, (rng.integers(30, 200), 1 + seed % 4 * 4))
        assert len(read(pd.DataFrame(values).add_prefix("x"), None).data) == len(values)


def test_a_class_called_na_is_a_question(read):
    with pytest.raises(LuciolaError, match=r"'NA' in 20 rows.*--keep NA.*--missing NA"):
        read_table(INPUTS / "na_class.csv", "region")
    assert set(read_table(INPUTS / "na_class.csv", "region", keep="NA").target) == {
        "EU",
        "NA",
        "AS",
    }
    without = read_table(INPUTS / "na_class.csv", "region", missing="NA")
    assert "left out 20 row(s) with no label, or 'NA'" in str(without.notes)

    from_r = TABLE.astype(object)
    from_r.loc[[3, 30], "y"] = from_r.loc[5, "u"] = "NA"
    assert len(read(from_r).data) == 58
    assert read(from_r, keep="NA").data["u"].isna().sum() == 1


@pytest.mark.parametrize(
    ("code", "rows"),
    [(-999, [5]), (9999, [5]), (-9, [5]), (99.9, [5]), (-1, [5, 6, 7]), (8888, [5, 6, 7])],
)
def test_a_code_for_missing_is_a_question(code, rows, read):
    table = TABLE.copy()
    table.loc[rows, "u"] = code
    question = f"line 7.*--missing={code};.*--keep={code}"
    with pytest.raises(LuciolaError, match=question):
        read(table)
    with pytest.raises(LuciolaError, match=question):
        read(table, like=read(TABLE))
    assert read(table, missing=code).data["u"].isna().sum() == len(rows)
    assert read(table, keep=code).data["u"].equals(table["u"])


def test_a_code_is_a_question_among_large_values_and_among_classes(read):
    with pytest.raises(LuciolaError, match="'u' has -999 in 4 cell"):
        read(TABLE.assign(u=[-999] * 4 + list(_rng.normal(0, 600, 56).round(1))))
    table = TABLE.assign(y=np.repeat([1, 2, -999], 20))
    with pytest.raises(LuciolaError, match=r"--keep=-999.*--missing=-999"):
        read(table)
    assert (len(read(table, keep=-999).data), len(read(table, missing=-999).data)) == (60, 40)


def test_six_cells_of_minus_999():
    with pytest.raises(LuciolaError, match="'x0' has -999 in 6 cell"):
        read_table(INPUTS / "m999.csv", "y")


def test_a_value_among_its_like_is_no_code(read):
    columns = {"age": [99, *_rng.integers(18, 95, 59)], "sign": _rng.integers(-1, 2, 60)}
    columns["glucose"] = [0, 0, 0, *_rng.integers(90, 110, 57)]
    assert read(TABLE.assign(**columns)).data.shape == (60, 5)


@pytest.mark.parametrize(
    ("training", "new", "target", "flags", "labels"),
    [
        ("pct.csv", "pct_new.xlsx", "y", [], ["dry", "wet", "wet"]),
        ("pct_train.xlsx", "pct_new_plain.csv", "y", [], ["dry", "wet", "dry"]),
        ("dupcols.csv", "dupcols_new.csv", "y", [], ["q", "p"]),
        ("na_class.csv", "na_new.csv", "region", ["--keep", "NA"], ["EU", "NA", "AS"]),
    ],
)
def test_new_rows_get_their_labels(training, new, target, flags, labels, tmp_path):
    files = [str(INPUTS / training), str(INPUTS / new), "--out", str(tmp_path / "p.csv")]
    assert main(["predict", *files, "--target", target, "--method", "mean", *flags]) == 0
    assert pd.read_csv(tmp_path / "p.csv", keep_default_na=False)["predicted"].tolist() == labels


def test_a_workbooks_percentages_are_those_of_its_csv(tmp_path, read):
    book = openpyxl.Workbook()
    book.active.append(["share", "y"])
    for n in range(100):
        book.active.append([n % 60 / 100, "ab"[n // 50]])
        book.active.cell(n + 2, 1).number_format = "0.0%" if n < 80 else "General"
    book.save(tmp_path / "t.xlsx")
    assert read_table(tmp_path / "t.xlsx", "y").data["share"].tolist() == [
        n % 60 for n in range(100)
    ]
    rates = read(pd.DataFrame({"share": np.arange(20) / 16, "y": ["a", "b"] * 10}))
    new = read_table(tmp_path / "t.xlsx", like=rates).data["share"]
    assert new.tolist() == [n % 60 / 100 for n in range(100)]
    fractions = read(TABLE.assign(u=TABLE["u"] / 20))
    assert read(TABLE.assign(u="40%"), like=fractions).data["u"].eq(0.4).all()


def test_the_empty_cells_up_to_a_stray_one_are_never_loaded(monkeypatch):
    monkeypatch.delattr(workbook, "CalamineWorkbook")
    assert read_table(INPUTS / "stray_mid.xlsx", "y").data["b"].count() == 20
