"""`luciola cluster` on awkward files, and its file of each row's cluster."""

import csv
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

from luciola import load_dataset, load_runs
from luciola.cli import main
from luciola.clustering import bounds, swap_search
from luciola.report import plotting

INPUTS = Path(__file__).parent / "inputs"
SMALL = ["--out", "out", "--methods", "cooper", "--runs", "1", "--budget", "5", "--cores", "1"]
SHOPS = [
    ["shop", "width", "depth", "cluster"],
    *(
        [f"=s{i}", f"{9 * (i % 3 == 0) + i / 10:.2f}", f"-{i % 4}.50", "ab"[i % 2]]
        for i in range(12)
    ),
]


@pytest.fixture(autouse=True)
def _quickly(tmp_path, monkeypatch):
    """Work in an empty folder, with short searches, no proof and no figure."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(bounds, "_WORK", 0)
    monkeypatch.setattr(swap_search, "_WORK", 0)
    monkeypatch.setattr(plotting, "picture", lambda *_: None)


def cluster(*arguments):
    assert main(["cluster", *SMALL, *map(str, arguments)]) == 0


def refusal(capsys, *arguments):
    with pytest.raises(SystemExit, match="1"):
        cluster(*arguments)
    return capsys.readouterr().err.splitlines()[-1]


def save(name, rows):
    Path(name).write_text("".join(",".join(row) + "\n" for row in rows))


def cells_of(name):
    return list(csv.reader(Path(name).read_text().splitlines()))


@pytest.mark.slow
def test_more_clusters_than_rows_differ_is_refused_before_any_work(capsys):
    assert "only 3 rows differ" in refusal(capsys, INPUTS / "three_points.csv", "--clusters", 5)
    assert not Path("out/results/runs").exists()


@pytest.mark.slow
def test_the_classic_methods_may_be_named_and_a_swarms_empty_cluster_is_told(capsys):
    save("shops.csv", SHOPS)
    cluster("shops.csv", "--clusters", 11, "--methods", "pso,k-means,cooper")
    assert list(load_runs("out")["method"]) == ["pso", "k-means", "cooper", "best-known"]
    assert "shops: a cluster was left empty by PSO in 1 run." in capsys.readouterr().out


@pytest.mark.slow
def test_each_row_keeps_its_place_and_its_text(capsys):
    rows = [*SHOPS[:4], [""] * 4, ["gap", "", "1.0", "a"], *SHOPS[4:]]
    save("shops.csv", rows)
    cluster("shops.csv", "--clusters", 2)
    written = cells_of("out/clusters.csv")
    assert [row[1:-1] for row in written] == [row[1:] for row in rows]
    assert [row[0] for row in written[1:3]] == ["'=s0", "'=s1"]
    assert [row[-1] for row in written] == ["cluster (2)", *"211", "", "", *"211211211"]
    assert str(Path("out/clusters.csv")) in capsys.readouterr().err
    assert '<a href="clusters.csv">' in Path("out/report.html").read_text()

    save("shops.csv", [rows[0], *([row[0].replace("=s", "t"), *row[1:]] for row in rows[1:])])
    cluster("shops.csv", "--clusters", 2)
    assert cells_of("out/clusters.csv")[1] == ["t0", "9.00", "-0.50", "a", "2"]


@pytest.mark.slow
def test_several_sets_get_a_file_each_and_none_is_left_stale(capsys):
    table = (
        pd.DataFrame(SHOPS[1:], columns=SHOPS[0]).drop(columns=["shop", "cluster"]).astype(float)
    )
    with pd.ExcelWriter("my shops.xlsx") as workbook:
        table[::-1].to_excel(workbook, sheet_name="old", index=False)
        table.to_excel(workbook, sheet_name="new", index=False)
    shops = ["my shops.xlsx", "--sheet", "new"]
    cluster(*shops, "--clusters", 2)
    assert list(pd.read_csv("out/clusters.csv")["cluster"]) == [2, 1, 1] * 4

    cluster("iris", *shops, "--clusters", 3)
    assert not Path("out/clusters.csv").exists()
    centres = pd.read_csv("out/tables/clustering_centres.csv", index_col=[0, 1])
    for name, rows in {"iris": load_dataset("iris").data, "my shops": table}.items():
        written = pd.read_csv(f"out/clusters/{name.replace(' ', '_')}.csv")
        assert np.array_equal(written[rows.columns], rows)
        nearest = cdist(rows, centres.loc[name][1:].T).argmin(axis=1) + 1
        assert list(written["cluster"]) == list(nearest)

    again = ["out/clusters/iris.csv", "--clusters", 2, "--replace"]
    assert "would replace" in refusal(capsys, *again)
    cluster(*shops, "--clusters", 2)
    assert not list(Path("out").glob("clusters/*"))


def test_a_users_file_of_that_name_is_kept(capsys):
    Path("out").mkdir()
    save("out/clusters.csv", SHOPS)
    assert "would replace" in refusal(capsys, "iris")
    assert cells_of("out/clusters.csv") == SHOPS
    assert not Path("out/results").exists()


@pytest.mark.slow
def test_rows_with_no_label_are_clustered_too(capsys):
    cluster(INPUTS / "labels_part.csv", "--target", "y")
    found = pd.read_csv("out/tables/clustering_bounds.csv").iloc[0]
    assert list(found[["rows", "clusters", "adjusted_rand", "cluster_error"]]) == [24, 3, 1, 0]
    assert found["best"] == pytest.approx(6.594, abs=5e-4)
    assert list(pd.read_csv("out/clusters.csv")["cluster"].value_counts()) == [8, 8, 8]
    assert "leave out the 6 rows with no class" in capsys.readouterr().out
