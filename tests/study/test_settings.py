import pytest

from luciola import LuciolaError
from luciola.experiments.job import Method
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
        Method("a=b", "pkg.m:Tuned", {"sizes": [3, 4], "name": "x,y"}),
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
        ({"extra_datasets": [{"file": "a.csv"}]}, "'target' is a required"),
        ({"methods": ["psoo"]}, "Did you mean 'pso'"),
        ({"methods": ["fa", "fa"]}, "Two methods"),
        ({"methods": ["mine.py:Mine"]}, "no '.py'"),
        ({"methods": ["m:Mine(step=big)"]}, "words in quotes"),
        ({"methods": ["nowhere:Mine"]}, "Cannot load nowhere:Mine: No module"),
        ({"methods": ["sklearn.svm:SVCC"]}, "Did you mean 'SVC'"),
        ({"methods": ["sklearn.svm:SVC(c=1)"]}, "unexpected keyword argument 'c'"),
        ({"methods": ["pathlib:Path"]}, "neither an optimizer nor"),
        ({"methods": ["fa=sklearn.svm:SVC"]}, "'fa' is taken"),
    ],
)
def test_a_bad_key_or_value_is_named(changes, message, tmp_path):
    with pytest.raises(LuciolaError, match=message):
        make_plan(resolve(changes), tmp_path)
    assert not list(tmp_path.iterdir())
