import pytest

from luciola import LuciolaError
from luciola.experiments.job import Job, Method
from luciola.study.fingerprints import own_files
from luciola.study.planner import make_plan
from luciola.study.settings import methods_of, resolve


def test_ways_to_write_a_method():
    entries = [
        "m:Plain",
        "a=b=pkg.m:Tuned(sizes=(3, 4), name='x,y')",
        {"source": "m:Long", "name": "long", "settings": {"step": 0.5}},
    ]
    assert methods_of(resolve({"methods": "fa, m:Other(a=1, b=2)", "extra_methods": entries})) == [
        Method("fa"),
        Method("Other", "m:Other", {"a": 1, "b": 2}),
        Method("Plain", "m:Plain"),
        Method("a=b", "pkg.m:Tuned", {"sizes": (3, 4), "name": "x,y"}),
        Method("long", "m:Long", {"step": 0.5}),
    ]


@pytest.mark.parametrize(
    ("changes", "study"),
    [
        ({}, "main"),
        ({"splits_per_job": 2}, "main"),
        ({"budget": 5}, "custom"),
        ({"extra_methods": ["m:Mine"]}, "custom"),
        ({"study": "mine"}, "mine"),
    ],
)
def test_only_the_shipped_configuration_is_the_main_study(changes, study):
    assert resolve(changes)["study"] == study


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"split": 3}, "key 'split'. Did you mean 'splits'"),
        ({"splits": 0}, "'splits'.*minimum"),
        ({"budget": "many"}, "'budget'.*integer"),
        ({"study": "../up"}, "'study'.*folder name"),
        ({"datasets": ["irs"]}, "Did you mean 'iris'"),
        ({"datasets": []}, "both empty"),
        ({"datasets": ["glass"]}, "None of the data sets"),
        ({"side_studies": ["weight"]}, r"'side_studies\[0\]'"),
        ({"extra_datasets": [{"file": "a.csv", "target": "y", "dorp": []}]}, "Did you mean 'drop'"),
        ({"extra_datasets": [{"target": "y"}]}, "'file' is a required"),
        ({"methods": ["psoo"]}, "Did you mean 'pso'"),
        ({"methods": ["fa", "fa"]}, "Two methods"),
        ({"methods": ["mine.py:Mine"]}, "no '.py'"),
        ({"methods": ["m:Mine(step=big)"]}, "words in quotes"),
        ({"methods": ["nowhere:Mine"]}, "Cannot load nowhere:Mine: No module"),
        ({"methods": ["sklearn.svm:SVCC"]}, "Did you mean 'SVC'"),
        ({"methods": ["sklearn.svm:SVC(c=1)"]}, "unexpected keyword argument 'c'"),
        ({"methods": ["sklearn.svm:SVR"]}, "is a regressor"),
        ({"methods": ["pathlib:Path"]}, "neither an optimizer nor"),
        ({"methods": ["fa=sklearn.svm:SVC"]}, "'fa' is taken"),
    ],
)
def test_a_bad_key_or_value_is_named(changes, message, tmp_path):
    with pytest.raises(LuciolaError, match=message):
        make_plan(resolve(changes), tmp_path)
    assert not list(tmp_path.iterdir())


def test_settings_reach_the_job_as_they_were_written():
    settings = {"class_weight": {0: 1, 1: 50}, "sizes": (3, 4)}
    methods = methods_of(resolve({"methods": [{"source": "m:Mine", "settings": settings}]}))
    assert Job.from_json(Job("main", methods, [], 0).to_json()).methods[0].settings == settings


def test_a_method_depends_on_the_users_files_that_it_imports_even_late(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "kit").mkdir()
    files = {
        "late.py": "import numpy\nclass Late:\n  def search(self, p, r):\n    from kit import a",
        "kit/a.py": "from .b import STEP",
        "kit/b.py": "STEP = 1",
    }
    for name, text in (files | {"kit/unused.py": ""}).items():
        (tmp_path / name).write_text(text)
    assert own_files(Method("Late", "late:Late")) == {tmp_path / name for name in files}
