"""The hybrid's own learners mean the same, and are silent, on each version of scikit-learn."""

import numpy as np
import pytest
from scipy.special import expit

from luciola import HybridEnsembleClassifier
from luciola.ensembles.learners import default_learner

pytestmark = pytest.mark.filterwarnings("error::FutureWarning", "error::DeprecationWarning")
X = np.random.default_rng(0).normal(size=(40, 2))
y = X.sum(axis=1) > 0


def test_the_logistic_learner_has_a_penalty_of_a_tenth():
    model = default_learner("logistic").fit(X, y)
    gradient_of_loss = X.T @ (expit(model.decision_function(X)) - y)
    assert gradient_of_loss == pytest.approx(-0.1 * model.coef_[0], rel=1e-4)


@pytest.mark.parametrize("learners", [None, "strong"])
def test_the_hybrid_uses_nothing_that_is_deprecated(learners):
    assert HybridEnsembleClassifier(learners, cv=2, random_state=0).fit(X, y).score(X, y) > 0.9
