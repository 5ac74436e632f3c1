"""Files with no header, and files whose cells are separated by runs of spaces or tabs."""

import pandas as pd
import pytest

from luciola import LuciolaError, load_dataset, read_table

ROWS = [[f"{1.5 + n % 5}", f"{20 - n % 7}", f"{n % 3}.25", "ab"[n % 2]] for n in range(60)]
HEADER = ["u", "v", "w", "y"]
EXPECTED = [[float(cell) for cell in row[:3]] for row in ROWS]


def text(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


@pytest.fixture
def read(tmp_path):
    def read(content, target=None, **options):
        (tmp_path / "file.txt").write_text(content)
        return read_table(tmp_path / "file.txt", target, **options)

    return read


def says_no_header(table):
    return any(note.startswith("no header") for note in table.notes)


SEPARATED = {
    "spaces": text([HEADER, *ROWS], " "),
    "aligned": text([["", *(f"{cell:>6}" for cell in row), ""] for row in [HEADER, *ROWS]], " "),
    "spaces and tabs": text([HEADER, *ROWS[:9]], " ") + text(ROWS[9:], " \t"),
    "a doubled tab": text([HEADER, *ROWS[:-1]], "\t") + text(ROWS[-1:], "\t\t"),
    "doubled tabs, and a space in a name": "u 1\t\tv\tw\ty\n" + text(ROWS, "\t"),
    "a title and a footer": "Four words of title\n"
    + text([HEADER, *ROWS], " ")
    + "From our traps\n",
    "decimal commas": text([HEADER, *ROWS], " ").replace(".", ","),
    "NumPy's header": "# " + text([HEADER, *ROWS], " "),
    "R": '"u 1" "v" "w" "y"\n' + text([[f'"{n}"', *row] for n, row in enumerate(ROWS)], " "),
    "a comma and a space, under a title": "Four words of title\n" + text([HEADER, *ROWS], ", "),
}


@pytest.mark.parametrize("form", SEPARATED)
def test_runs_of_blanks_need_no_flag(form, read):
    table = read(SEPARATED[form], "y")
    assert table.data.to_numpy().tolist() == EXPECTED
    assert table.target.tolist() == [row[3] for row in ROWS]


def test_two_tabs_around_an_empty_cell_stay_two(read):
    rows = [["", *row[1:]] if n % 2 else [row[0], "", *row[2:]] for n, row in enumerate(ROWS)]
    assert read(text(rows, "\t"), 4).data.isna().sum().tolist() == [30, 30, 0]
    ragged = text([HEADER, *rows, ["1.5", "20"]], "\t")
    assert read(ragged, "y").data.isna().sum().tolist() == [30, 30, 0]


@pytest.mark.parametrize("separator", [" ", "\t\t"])
def test_among_runs_of_blanks_a_short_line_is_refused(separator, read):
    rows = text(ROWS[:30], separator[0]) + text([*ROWS[30:], ROWS[0][1:]], separator)
    with pytest.raises(LuciolaError, match=r"Line 61 has 3 cells.*Write \? for each missing"):
        read(rows, 4)


def test_new_rows_of_one_column_are_not_split(read):
    training = read("home town,y\n" + "New York,a\nSan Diego,b\n" * 5, "y")
    assert read("home town\nSan Diego\n", like=training).data.shape == (1, 1)


BARE = {
    "a class of words": (ROWS, 4),
    "rising rows": ([[1 + n // 4, 430 + 7 * n, 1429 + n % 3, 2530 - n] for n in range(12)], 1),
    "a first row of zeros": ([[0, 0, 0]] + [[n + 0.5, 9.5 - n, 2.5] for n in range(12)], None),
    "an outlier first": ([[90, -70, 80, "a"]] + [[1, 2, 3, "a"], [2, 3, 1, "b"]] * 6, 4),
    "units": ([[f"{n % 7 + n / 64}%", f"${n % 5}", "ab"[n % 2]] for n in range(12)], 3),
    "exponents": ([[f"{n % 5 + 0.5:e}", f"{n % 3:e}"] for n in range(12)], None),
    "words alone": ([["pq"[n % 2], "rst"[n % 3], "ab"[n // 6]] for n in range(12)], 3),
    "sorted words": ([["p", "a"]] * 55 + [["q", "b"]] * 5, 2),
    "names first": ([[f"s{n}", *row] for n, row in enumerate(ROWS)], 5),
    "a missing first cell": ([["?", *ROWS[0][1:]], *ROWS[1:]], 4),
    "equal steps, by chance": ([[2, 4, 6, 8]] + [[3, 1, 5, 8], [1, 5, 7, 9]] * 6, 1),
}


@pytest.mark.parametrize("form", BARE)
@pytest.mark.parametrize("separator", [",", "  "])
def test_a_file_with_no_header_keeps_its_first_row(form, separator, read):
    rows, target = BARE[form]
    table = read(text(rows, separator), target)
    assert len(table.data) == len(rows)
    assert says_no_header(table)


def test_new_rows_have_no_header_if_the_training_file_had_none(read):
    training = read(text(ROWS, " "), 4)
    new = read(text([row[:3] for row in ROWS[:2]], " "), like=training)
    assert new.data.to_numpy().tolist() == EXPECTED[:2]


@pytest.mark.parametrize(
    "header", ["400,412.5,431,y", "2019,2020,2021,2022", "700,550,400,y", "0,1,2,3", "u,v,w,a"]
)
def test_a_header_stays_a_header(header, read):
    table = read(f"{header}\n{text(ROWS)}")
    assert list(table.data) == header.split(",")
    assert not says_no_header(table)
    assert "warning" not in str(table.notes)


def test_a_repeated_header_is_no_sign_of_data(read):
    assert not says_no_header(read(text([HEADER, *ROWS[:9], HEADER, *ROWS[9:]]), "y"))
    assert not says_no_header(read(("p,y\n" + "q,a\nr,b\n" * 5) * 2))


def test_years_above_like_values_are_a_question(read):
    content = "2019,2020,2021\n" + "1900,2100,2000\n2200,1800,2300\n" * 6
    with pytest.raises(LuciolaError, match=r"Line 1 could be.*--header.*--no-header"):
        read(content)
    assert list(read(content, header=True).data) == ["2019", "2020", "2021"]
    assert len(read(content, no_header=True).data) == 13


@pytest.mark.parametrize("first", ["1,2,3,4,5", "2,4,1,3,y"])
def test_a_first_line_that_fits_both_ways_is_a_question(first, read):
    rows = [[1 + n * k % 5 for k in (1, 2, 3, 7, 9)] for n in range(2, 40)]
    rows = [[*row[:4], "ab"[n % 2]] if "y" in first else row[::-1] for n, row in enumerate(rows)]
    with pytest.raises(LuciolaError, match="Line 1 could be"):
        read(f"{first}\n{text(rows)}")


def test_a_mostly_blank_first_row_is_a_row_and_a_title_is_none_among_new_rows_too(read):
    content = "Title\n,,1.25,a\n" + text(ROWS[:9]) + "# the rest\n" + text(ROWS[9:])
    training = read(content, 4)
    assert len(training.data) == len(read(content, like=training).data) == 61
    assert len(read("2,3,1\n4.5,15,2\n1.5,16,1\n", like=training).data) == 3


def test_the_whole_column_is_evidence(read):
    rows = [["rare", "p", "a"]] + [["usual", "q", "b"]] * 1500 + [["rare", "p", "a"]] * 200
    assert len(read(text(rows), 3).data) == len(rows)


@pytest.mark.parametrize(
    "above",
    [
        "60 3\n",
        "1000 24\n",
        "60\n3\n",
        "60 3 a b\n",
        "% Toy data, made up in 2024\n%\n",
        "# u v w y\n",
        "# my own points\n# made by me today\n",
        "Sizes of insects caught by trap in May\n\n",
    ],
)
@pytest.mark.parametrize("separator", [" ", ",", "\t"])
def test_sizes_comments_and_titles_above_the_rows_are_no_rows(above, separator, read):
    if above[0].isdigit():
        above = above.replace(" ", separator)
    assert read(above + text(ROWS, separator), 4).data.to_numpy().tolist() == EXPECTED


@pytest.mark.parametrize(
    ("name", "file", "target"),
    [
        ("cmc", "clustering/cmc.data", 10),
        ("haberman", "clustering/haberman.data", 4),
        ("ionosphere", "clustering/ionosphere.data", 35),
        ("seeds", "clustering/seeds_dataset.txt", 8),
        ("vowel", "clustering/vowel.dat", 1),
        ("ecoli-whole", "uci/ecoli.data", 9),
        ("iris", "uci/iris.data", 5),
        ("wine", "uci/wine.data", 1),
    ],
)
@pytest.mark.usefixtures("all_sets")
def test_real_files_give_the_catalogues_values(name, file, target, set_files):
    table, expected = read_table(set_files / file, target), load_dataset(name)
    assert table.data.to_numpy().tolist() == expected.data.to_numpy().tolist()
    assert pd.factorize(table.target)[0].tolist() == pd.factorize(expected.target)[0].tolist()
    assert says_no_header(table)
