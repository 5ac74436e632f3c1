"""What each built-in method is, in words for a reader who has only the section or the page."""

from typing import NamedTuple

from luciola.methods import CLUSTERING_STARTS


class Description(NamedTuple):
    full_name: str
    source: str = ""
    """Who published it."""
    particulars: str = ""
    """What its settings do not show, above all where it departs from its source."""

    def in_words(self) -> str:
        """Return the name with its source, and then the particulars."""
        cited = f"{self.full_name} ({self.source})" if self.source else self.full_name
        return f"{cited[0].upper()}{cited[1:]}. {self.particulars}".strip()


_SCIKIT_LEARN = "scikit-learn's"
_BEST_START = f"The best of {CLUSTERING_STARTS} starts, with no budget of evaluations."
_FROM_ABSTRACT = "reconstructed from Pandit et al., 2018"

DESCRIPTIONS = {
    "fa": Description(
        "the firefly algorithm",
        "Yang, 2009",
        "The floor beta_min and the falling alpha are additions to the paper's form.",
    ),
    "fa-textbook": Description("the firefly algorithm in its first form", "Yang, 2009"),
    "rfa": Description("the repulsive firefly algorithm", _FROM_ABSTRACT),
    "srfa": Description("the scattering and repulsive firefly algorithm", _FROM_ABSTRACT),
    "pso": Description(
        "particle swarm optimization",
        "Clerc and Kennedy, 2002",
        "On a ring, with a cap on the speed; a particle rebounds from a wall.",
    ),
    "ga": Description(
        "a real-coded genetic algorithm",
        "Deb and Agrawal, 1995; Deb and Goyal, 1996",
        "Simulated binary crossover, polynomial mutation and elitism.",
    ),
    "abc": Description(
        "the artificial bee colony",
        "Karaboga and Basturk, 2007; Akay and Karaboga, 2012",
        "With no limit given, it is the food sources times the dimension.",
    ),
    "random": Description("uniform random search"),
    "cma-es": Description(
        "the covariance matrix adaptation evolution strategy",
        "Hansen and Ostermeier, 2001",
        "From pycma, whose own population is 4 + 3 ln D in D dimensions; each restart doubles it.",
    ),
    "de": Description(
        "differential evolution",
        "Storn and Price, 1997",
        "From SciPy. Its default here is not the paper's rand/1/bin, which does worse on small "
        "budgets. Its low rate of crossover may be a drawback on rotated functions.",
    ),
    "l-shade": Description(
        "success-history adaptive differential evolution with linear population reduction",
        "Tanabe and Fukunaga, 2014",
        "From Minion, with a memory of 6, an archive rate of 2.6 and p = 0.11. With no population "
        "given, it is 18 D as published, but at most a 200th of the budget and at least 10. A "
        "stray coordinate is redrawn near its bound (reflect-random), the library's nearest to the "
        "published midpoint.",
    ),
    "mean": Description("each centroid at its class's mean, with no search"),
    "exact": Description("the centroids that minimise Eq. 7 exactly", "Vardi and Zhang, 2000"),
    "hybrid": Description("a weighted vote of three ensembles", "Pandit, 2017"),
    "hybrid-strong": Description(
        "the vote of three ensembles of Pandit (2017), with stronger learners"
    ),
    "random-forest": Description("a random forest", _SCIKIT_LEARN),
    "svc": Description("a support vector classifier", _SCIKIT_LEARN),
    "svc-tuned": Description(
        "a support vector classifier, tuned by cross-validation", _SCIKIT_LEARN
    ),
    "gradient-boosting": Description("histogram gradient boosting", _SCIKIT_LEARN),
    "logistic-regression": Description("logistic regression", _SCIKIT_LEARN),
    "lda": Description("linear discriminant analysis", _SCIKIT_LEARN),
    "majority-class": Description("the training rows' commonest class"),
    "k-means": Description("Lloyd's k-means algorithm", _SCIKIT_LEARN, _BEST_START),
    "cooper": Description("alternating location and allocation", "Cooper, 1964", _BEST_START),
}
