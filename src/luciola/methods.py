"""The list of the built-in methods: a record for each. Each one's own file gives its reference."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from typing import Any


@dataclass(frozen=True)
class Method:
    """An optimizer or classifier that a study can run: what it is called, and how to build it."""

    name: str
    """What the configuration, runs.csv and the reported numbers call it."""
    label: str
    """What tables and figures call it."""
    source: str = ""
    """What builds it, as `module:Name` or a `.m` file's path. It is text, so that planning
    imports none of them."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """The source's arguments. Name here any other method that it uses by name: its jobs then
    depend on that one's files too."""
    is_optimizer: bool = False
    """Whether it searches, and so classifies by the centroids that it finds."""
    is_reconstruction: bool = False
    """Whether it is, or uses, our reconstruction of a method that we could not read in full."""
    budget: str | None = None
    """The configuration key that gives its evaluations."""
    batch: float = 1.0
    """Its jobs' share of `splits_per_job`, smaller for a slow method."""
    stores_confidences: bool = False
    """Whether a detailed run keeps its three ensembles' confidences, for studies of the vote."""
    from_user: bool = False
    """Whether a user added it."""
    files: tuple[str, ...] = ()
    """Files that it reads. A change to one reruns its jobs."""
    library: str = ""
    """What it needs that Luciola's own installation may lack."""
    is_portable: bool = True
    """Whether a seed gives the same run on any processor."""
    is_clipped: bool = False
    """Whether a point outside the box is scored at the nearest point inside."""
    given_name: str = ""
    """The user's name for it, where `name` adds to that, as in "Kestrel (clipped)"."""
    other_values: Mapping[str, list[Any]] = field(default_factory=dict)
    """The further values to try for the proposed method's settings, in the sensitivity table."""

    @property
    def is_installed(self) -> bool:
        return not self.library or bool(find_spec(self.library))

    @property
    def uses_kernels(self) -> bool:
        """Whether it may call Luciola's compiled code, as all but scikit-learn's own do."""
        return not self.source.startswith("sklearn.")

    @property
    def family(self) -> str:
        """What the user calls it. Its seeds are named after this, so its variants share them."""
        return self.given_name or self.name

    def renamed(self, suffix: str) -> "Method":
        """Return the method with something added to its name, and with the same seeds."""
        return replace(self, name=f"{self.name} {suffix}", given_name=self.family)

    def with_setting(self, setting: str, value: object) -> "Method":
        """Return the variant that has another value for one setting."""
        variant = self.renamed(f"{setting}={value!r}")
        return replace(variant, settings={**self.settings, setting: value}, other_values={})

    @property
    def variants(self) -> list["Method"]:
        """One for each of `other_values`, with that setting alone changed."""
        return [
            self.with_setting(setting, value)
            for setting, values in self.other_values.items()
            for value in values
        ]


MIN_BUDGET_SHARE = 0.9
"""An optimizer that spends less of its budget is at a disadvantage that must be stated."""
CLUSTERING_STARTS = 10
"""For k-means and Cooper's method: as many as a user would give them."""
STRONG_BASELINES = ("cma-es", "de", "l-shade")


def _optimizer(name: str, label: str, source: str, *, is_reconstruction: bool = False) -> Method:
    return Method(
        name,
        label,
        f"luciola.optimizers.{source}",
        is_optimizer=True,
        is_reconstruction=is_reconstruction,
        budget="budget",
    )


_CENTROIDS = "luciola.centroids.fitting:Centroids"
_LEARNER = "luciola.ensembles.learners:default_learner"
_COMPLEMENTARY = "luciola.ensembles.complementary:ComplementaryEnsembleClassifier"
_CLASS_SPECIFIC = "luciola.ensembles.class_specific:ClassSpecificEnsembleClassifier"
_CLUSTERED = "luciola.ensembles.clustered:ClusteredEnsembleClassifier"
_HYBRID = Method(
    "hybrid",
    "Hybrid",
    "luciola.ensembles.hybrid:HybridEnsembleClassifier",
    {"optimizer": "srfa"},
    is_reconstruction=True,
    budget="vote_budget",
    batch=1 / 3,
    stores_confidences=True,
)

WEKA_CLASSES = {
    "bayes-net": "bayes.BayesNet",
    "perceptron": "functions.MultilayerPerceptron",
    "rbf-network": "functions.RBFNetwork",
    "k-star": "lazy.KStar",
    "bagging": "meta.Bagging",
    "multi-boost": "meta.MultiBoostAB",
    "nb-tree": "trees.NBTree",
    "ridor": "rules.Ridor",
    "vfi": "misc.VFI",
}
"""The paper's nine other classifiers. Which nine they are is recalled, not checked."""

_RECORDS = [
    _optimizer("fa", "FA", "fa:Firefly"),
    replace(
        _optimizer("fa-textbook", "Textbook FA", "fa:Firefly"),
        settings={"beta_min": 0, "alpha_decay": 1},
    ),
    _optimizer("rfa", "RFA", "rfa:RepulsiveFirefly", is_reconstruction=True),
    _optimizer("srfa", "SRFA", "srfa:ScatteringRepulsiveFirefly", is_reconstruction=True),
    _optimizer("pso", "PSO", "pso:ParticleSwarm"),
    _optimizer("ga", "GA", "ga:Genetic"),
    _optimizer("abc", "ABC", "abc:BeeColony"),
    _optimizer("random", "Random", "random_search:RandomSearch"),
    # Its linear algebra is rounded as the processor's BLAS does it.
    replace(_optimizer("cma-es", "CMA-ES", "cma_es:CovarianceAdaptation"), is_portable=False),
    _optimizer("de", "DE", "de:DifferentialEvolution"),
    replace(_optimizer("l-shade", "L-SHADE", "l_shade:LShade"), library="minionpy"),
    Method("mean", "Class mean", _CENTROIDS, {"optimizer": "mean"}),
    Method("exact", "Exact", _CENTROIDS, {"optimizer": "exact"}),
    _HYBRID,
    replace(
        _HYBRID,
        name="hybrid-strong",
        label="Strong hybrid",
        settings={"estimators": "strong", "optimizer": "srfa"},
        batch=1 / 15,
        stores_confidences=False,
    ),
    # What a user would pick instead, as it comes out of the box.
    Method("random-forest", "Random forest", "sklearn.ensemble:RandomForestClassifier"),
    Method("svc", "SVC", "sklearn.svm:SVC"),
    Method(
        "gradient-boosting",
        "Gradient boosting",
        "sklearn.ensemble:HistGradientBoostingClassifier",
        batch=1 / 6,
    ),
    Method(
        "logistic-regression",
        "Logistic regression",
        "sklearn.linear_model:LogisticRegression",
        {"max_iter": 1000},
    ),
    Method("lda", "LDA", "sklearn.discriminant_analysis:LinearDiscriminantAnalysis"),
    Method(
        "majority-class",
        "Majority class",
        "sklearn.dummy:DummyClassifier",
        {"strategy": "most_frequent"},
    ),
    Method("svc-tuned", "Tuned SVC", "luciola.ensembles.tuned_svc:tuned_svc", batch=1 / 15),
    # The hybrid's parts.
    Method("base-tree", "Tree", _LEARNER, {"name": "tree"}),
    Method("base-logistic", "Logistic", _LEARNER, {"name": "logistic"}),
    Method("base-svm", "SVM", _LEARNER, {"name": "svm"}),
    Method("base-network", "Network", _LEARNER, {"name": "network"}),
    Method("complementary", "Complementary", _COMPLEMENTARY),
    Method("complementary-prose", "Complementary (prose)", _COMPLEMENTARY, {"scope": "weighted"}),
    Method("class-specific", "Class-specific", _CLASS_SPECIFIC),
    Method(
        "class-specific-prose", "Class-specific (prose)", _CLASS_SPECIFIC, {"boosting": "recall"}
    ),
    Method("clustered", "Clustered", _CLUSTERED),
    Method("clustered-prose", "Clustered (prose)", _CLUSTERED, {"scope": "cluster"}),
    # Yardsticks for the vote's weights. With no source, they cannot run alone.
    Method("majority", "Majority vote"),
    Method("equal", "Equal weights"),
    Method("grid", "Grid"),
    # Clustering's yardsticks.
    Method("k-means", "k-means"),
    Method("cooper", "Cooper's method"),
    Method("best-known", "Best known"),
    *(Method(f"weka-{name}", path.partition(".")[2]) for name, path in WEKA_CLASSES.items()),
]
METHODS = {method.name: method for method in _RECORDS}


def is_portable(name: str) -> bool:
    """Whether a seed gives the method of that name the same run on any processor."""
    return name not in METHODS or METHODS[name].is_portable


def with_their_optimizers(methods: Iterable[Method]) -> list[Method]:
    """Return the methods, and the built-in ones that their settings name, as the hybrid's do."""
    found = list(methods)
    for method in found:  # the list grows as it is walked
        found += [m for m in _RECORDS if m.name in method.settings.values() and m not in found]
    return found
