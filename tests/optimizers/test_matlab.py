"""MATLAB functions, which run in Octave."""

import gc
import pickle
import shutil
import time
from copy import deepcopy
from pathlib import Path

import numpy as np
import psutil
import pytest

from luciola import (
    CentroidClassifier,
    CentroidClustering,
    LuciolaError,
    OptimizerError,
    load_dataset,
    load_runs,
    minimize,
)
from luciola._util.cpu_time import now
from luciola._util.m_files import with_helpers
from luciola.cli import main
from luciola.experiments.method_loading import definition
from luciola.optimizers import Clipped, get_optimizer
from luciola.optimizers.adapters.matlab_arguments import ROLES, positions_of_roles
from luciola.workflow.configuration.method_entries import parse_methods
from luciola.workflow.configuration.settings import resolve
from luciola.workflow.snakemake.launch import plan_for

needs_octave = pytest.mark.skipif(not shutil.which("octave"), reason="Octave is not installed")

HERON = Path(__file__).resolve().parents[2] / "examples/Heron.m"
BOX = [(-4.0, 6.0)] * 3
USUAL = "N, T, lb, ub, dim, fobj"
POINT = "lb + rand(1, dim) .* (ub - lb)"


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a function whose body starts at line 2, in the working folder, and gives its path."""
    monkeypatch.chdir(tmp_path)

    def write(body, arguments=USUAL, name="Mine.m", outputs="[score, position, curve] = "):
        file = Path(name)
        file.parent.mkdir(exist_ok=True)
        file.write_text(f"function {outputs}{file.stem}({arguments})\n{body}\nend\n")
        return name

    return write


def visits(method, seed=0, budget=20, bounds=BOX, **settings):
    seen = []

    def watched(x):
        seen.append(x)
        return x.sum()

    minimize(watched, bounds, method=method, budget=budget, seed=seed, **settings)
    return np.array(seen)


def parsed(entry):
    (method,) = parse_methods(resolve({"methods": [entry]}))
    return method


def octaves():
    return {child.pid for child in psutil.Process().children(True) if "octave" in child.name()}


@needs_octave
def test_a_run_visits_what_the_same_method_visits_in_python_to_the_last_bit(write):
    def halver(objf, lb, ub, dim, population, iterations):
        x = np.arange(1, dim + 1) / 7
        for t in range(1, iterations + 1):
            for _ in range(population):
                x = np.clip(x / 3 - objf(x) * t / iterations, lb, ub)

    file = write("""x = (1:dim) / 7;
        for t = 1:T, for i = 1:N, x = min(max(x / 3 - fobj(x) * t / T, lb), ub); end, end""")
    assert np.array_equal(visits(file, budget=60, N=3), visits(halver, budget=60, population=3))


@needs_octave
@pytest.mark.parametrize("own_seed", ["", "rand('state', sum(100 * clock)); randn('seed', 1);"])
def test_each_generator_follows_the_seed_and_nothing_carries_over(write, own_seed):
    write("persistent n; n(end + 1) = 1; count = numel(n);", "", "calls.m", "count = ")
    draws = "rand, randn, randi(1e6), randperm(1e4, 1), rande, randg(2), randp(1e6)"
    file = write(f"""global runs; runs(end + 1) = 1; rng('shuffle'); rng(3); {own_seed}
        fobj([{draws}, numel(runs), calls()]);""")
    optimizer = get_optimizer(file)
    first, other, again = (visits(optimizer, n, bounds=[(-2e6, 2e6)] * 9)[0] for n in (0, 1, 0))
    assert np.array_equal(first, again)
    assert (first != other)[:7].all()
    assert first[7:] == pytest.approx([1, 1])


@needs_octave
def test_copies_share_one_octave_which_ends_with_them_and_whose_time_counts(write):
    before = octaves()
    optimizer = get_optimizer(write("fobj([getpid(), cputime()]);"))
    (started,) = octaves() - before
    bounds = [(0, 2**23)] * 2
    first = visits(deepcopy(optimizer), bounds=bounds)[0]
    start, own_start = now(), time.process_time()
    second = visits(deepcopy(optimizer), bounds=bounds)[0]
    assert first[0] == second[0] == started
    assert now() - start > time.process_time() - own_start + (second[1] - first[1]) / 4
    assert visits(pickle.loads(pickle.dumps(optimizer)), bounds=bounds)[0, 0] != started
    del optimizer
    gc.collect()
    assert not octaves() - before


@needs_octave
def test_each_fault_is_named_and_the_next_run_is_sound(write, tmp_path):
    faults = {
        "fobj(ub + ones(1, dim));": "Mine left the box.*--clip",
        "fobj(nan(1, dim));": "Mine handed in NaN",
        "fobj(sqrt(-ones(1, dim)));": "at line 2 of Mine.m: fobj was given complex numbers",
        "fobj(zeros(dim));": r"a 3 by 3 array, whose points may be.*agents=4",
        "fobj(zeros(2));": "a 2 by 2 array; pass one point at a time",
        f"while true, try, fobj({POINT}); catch, end, end": "Mine overspent",
        "": "Mine evaluated no point",
        "helper();": r"at line 3 of helper.m: x\(5\): out of bound",
        "madeuprnd(1);": "'madeuprnd' is undefined.*apt install octave-statistics",
        "Levy(dim);": "put Levy.m beside Mine.m",
        "input('Which function?');": "waits for the keyboard",
        "disp('Bye'); exit(3);": r"quit or crashed \(exit code 3\) after it printed 'Bye'",
        "kill(getpid(), 9);": r"quit or crashed \(Killed",
    }
    write("x = [1, 2];\nx(5);", "", "helper.m", "")
    optimizer = get_optimizer(write(""))
    for body, message in faults.items():
        write(body)
        with pytest.raises(OptimizerError, match=message):
            visits(optimizer)
    write("fobj(ub + ones(1, dim));")
    assert visits(Clipped(optimizer)).tolist() == [[6, 6, 6]]
    with pytest.raises(ZeroDivisionError):
        minimize(lambda x: 1 / 0, BOX, method=Clipped(optimizer))
    assert sorted(file.name for file in tmp_path.iterdir()) == ["Mine.m", "helper.m"]


@needs_octave
def test_printing_and_plotting_do_no_harm(write, capsys):
    file = write(f"""clc; close all; figure; hold on; bar = waitbar(0, 'Wait');
        for t = 1:T
            fprintf('no end of line, %d', t); fprintf(2, 'error'); fwrite(1, 0:255); warning('odd');
            evalc('fobj({POINT})'); semilogy(1:t); title('So far'); drawnow; pause; fclose all;
        end""")
    assert len(visits(file)) == 20
    assert "no end of line, 20" in capsys.readouterr().out


@needs_octave
def test_bounds_are_numbers_unless_the_code_or_the_box_needs_vectors(write):
    counts = get_optimizer(write("fobj([numel(lb), rows(ub), lb(end)]');", outputs=""))
    assert visits(counts)[0] == pytest.approx([1, 1, -4])
    assert visits(counts, bounds=[(0, 5), (0, 5), (2, 3)])[0] == pytest.approx([3, 1, 2])
    assert visits(write("fobj([lb(3), ub(2), 0]);"))[0] == pytest.approx([-4, 6, 0])


@needs_octave
def test_a_matrix_is_a_point_for_each_row_or_column(write):
    file = write("X = [1 2 3; 0 0 1]; fobj([fobj(X); 0]); fobj([fobj(X', 7), 0]);")
    assert visits(file) == pytest.approx(np.array([[1, 2, 3], [0, 0, 1], [6, 1, 0]] * 2))


@needs_octave
def test_a_function_that_counts_evaluations_gets_the_budget(write):
    body = "for g = 0:N:MaxFEs, for i = 1:N, fobj(MaxFEs); end, end"
    file = write(body, "fobj, D, lb, ub, MaxFEs, N")
    assert visits(file, budget=64, bounds=[(0, 1024)]).tolist() == [[64]] * 64


@needs_octave
def test_paths_comments_and_settings_are_only_text(write, tmp_path):
    folder = 'it\'s a "鹭" (v=2); exit'
    write("y = 2;", "", f"{folder}/initialization.m", "y = ")
    write("y = 5;", "", "initialization.m", "y = ")
    source = (
        "%{\nfunction Old(a)\n%}\n% 灰狼\nfunction Other(N, T, lb, ub, ... 优化 (算法)\n"
        "dim, fobj, note, options)\nfobj([initialization(), numel(note), options.w(2, 1)]); % 狼\n"
    )
    Path(folder, "Bird.m").write_bytes(source.replace("\n", "\r\n").encode("gbk"))
    settings = {"note": "');\n%", "options": {"w": [[1, 2], [0.1, 4]]}}
    assert visits(tmp_path / folder / "Bird.m", **settings)[0] == pytest.approx([2, 5, 0.1])
    method = parsed(f"a=b={folder}/Bird.m(note='c=d:e.m')")
    assert (method.name, method.source) == ("a=b", f"{folder}/Bird.m")
    assert parsed({"source": f"{folder}/Bird.m", "settings": {"N": 5}}).name == "Bird"


@pytest.mark.parametrize(
    ("names", "order"),
    [
        ("SearchAgents_no Max_iter lb ub dim fobj", "agents iterations lb ub dim fobj"),
        ("pop M c d dim fobj min_pop", "agents iterations lb ub dim fobj"),
        ("npop maxit Xmin Xmax N objfun", "agents iterations lb ub dim fobj"),
        ("N T ub lb dim fobj", "agents iterations ub lb dim fobj"),
        ("T N lb ub dim f", "iterations agents lb ub dim fobj"),
        ("CostFunction nVar VarMin VarMax MaxIt nPop", "fobj dim lb ub iterations agents"),
        ("fhd D birds Max_Gen lower upper", "fobj dim agents iterations lb ub"),
        ("fobj lb ub dim a b", ""),
        ("fobj lb ub dim N", ""),
    ],
)
def test_the_names_give_the_order_or_leave_it_in_doubt(names, order):
    positions = positions_of_roles(names.split())
    assert sorted(positions, key=positions.get) == order.split()
    assert not positions or set(positions) == set(ROLES)


@pytest.mark.parametrize(
    ("text", "settings", "message"),
    [
        ("% function Mine(a)\nclear all\nx = 1;", {}, "is a script"),
        ("function Mine(problem, options)", {}, r"takes \(problem, options\). Give it the form"),
        (f"function Mine({USUAL})", {"T": 5}, "'T' follows from the budget"),
        (f"function Mine({USUAL})", {"agents": 0}, "population must be"),
        (f"function Mine({USUAL})", {"agents": 5, "N": 6}, "population once"),
        (f"function Mine({USUAL}, beta)", {"betta": 1}, "Did you mean 'beta'"),
        (f"function Mine({USUAL}, a, b)", {"b": 1}, "needs 'a'"),
        (f"function Mine({USUAL})", {}, "needs GNU Octave.*apt install octave"),
    ],
)
def test_a_bad_file_or_setting_or_no_octave_is_refused_at_once(
    text, settings, message, tmp_path, monkeypatch
):
    monkeypatch.setenv("PATH", "")
    (tmp_path / "Mine.m").write_text(text)
    with pytest.raises(LuciolaError, match=message):
        get_optimizer(tmp_path / "Mine.m", **settings)


@needs_octave
def test_a_missing_file_or_a_slip_of_syntax_stops_the_command_before_any_work(write, capsys):
    write("x = (1;")
    write("", name="Mine (1).m")
    slips = {"Mine.m": "line 2", "Gone.m": "no file", "Mine (1).m": "Rename"}
    for file, message in (slips | {"Mine:Mine": "by its file alone: Mine.m"}).items():
        with pytest.raises(SystemExit):
            main(["compare", "iris", "--add", file, "--out", "out"])
        assert message in capsys.readouterr().err
    assert not list(Path().glob("out/**/*.json"))


def test_the_helpers_are_the_files_that_the_code_names(write):
    file = write("% See main.m\naddpath('tools'); fprintf('%d', first()); hidden();")
    write("feval('second'); tool();", name="first.m")
    used = ["second.m", "tools/tool.m", "private/hidden.m"]
    for name in [*used, "main.m", "Rival.m", "old/first.m"]:
        write("", name=name)
    assert with_helpers(Path(file)) == set(map(Path, [file, "first.m", *used]))


@needs_octave
@pytest.mark.slow
def test_an_edit_to_a_helper_or_another_octave_reruns_its_jobs_alone(write, monkeypatch):
    def jobs():
        changes = {"datasets": ["iris"], "methods": ["mean", "code/Mine.m"], "side_studies": []}
        plan = plan_for(resolve(changes), [])
        return set(plan.jobs)

    write("Levy();", name="code/Mine.m")
    write("", name="code/Levy.m")
    first = jobs()
    write("", name="code/Rival.m")
    assert jobs() == first
    write("x = 1;", name="code/Levy.m")
    second = jobs()
    monkeypatch.setattr("luciola.optimizers.adapters.octave.octave_version", lambda: "Octave 99")
    for changed in (second - first, jobs() - second):
        assert changed
        assert all("Mine" in str(name) for name in changed)


@needs_octave
@pytest.mark.slow
def test_the_example_serves_the_estimators_and_is_described():
    iris = load_dataset("iris")
    classifier = CentroidClassifier(str(HERON), budget=1000, random_state=0)
    assert classifier.fit(iris.data, iris.target).optimality_gap_ < 0.2
    clusterer = CentroidClustering(3, optimizer=str(HERON), budget=1000, random_state=0)
    assert clusterer.fit(iris.data).objective_value_ < 1.2 * 96.66
    described = definition(parsed(f"{HERON}(agents=30)"), 1000)
    assert described.startswith("Heron.m(agents=30); a population of 30; ")
    assert "run in Octave " in described


@needs_octave
@pytest.mark.slow
def test_a_job_has_one_octave_and_one_that_hangs_is_ended(write, capfd):
    write(f"disp(getpid()); for t = 1:T, fobj({POINT}); end", name="my code/Sound.m")
    write("disp(getpid()); fflush(stdout); while true, system('sleep 1'); end", name="Hangs.m")
    flags = ["--splits", "2", "--budget", "50", "--side-studies", "none", "--time-limit", "4"]
    flags += ["--methods", "mean,Mine=my code/Sound.m(agents=5),Hangs.m", "--cores", "1"]
    with pytest.raises(SystemExit, match="1"):
        main(["compare", "iris", *flags, "--out", "out"])
    assert "Hangs failed and is left out: a run passed the time limit" in capfd.readouterr().err
    assert load_runs("out").query("method == 'Mine'")["evaluations"].tolist() == [50, 50]
    printed = list(Path("out/results/runs/main").glob("*/*.printed"))
    assert len(printed) == 2
    for file in printed:
        (pid,) = set(map(int, file.read_text().split()))
        assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
