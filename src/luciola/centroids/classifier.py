"""This paper's classifier, with any optimizer.

J. Senthilnath, S. N. Omkar and V. Mani (2011), Clustering using firefly algorithm: Performance
study, Swarm and Evolutionary Computation 1, 164-171.
"""

from typing import Any, Self

from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClassifierMixin

from luciola._util.arrays import Floats
from luciola._util.validation import rows_to_classify, training_data
from luciola.centroids.fitting import Centroids
from luciola.optimizers.cloning import HoldsOptimizer


class CentroidClassifier(HoldsOptimizer, ClassifierMixin, BaseEstimator, Centroids):
    """One centroid for each class; a row goes to the nearest, and a tie to the first class.

    Parameters
    ----------
    optimizer
        What places the centroids: "exact" (the minimum of Eq. 7), "mean" (Eq. 6), or any method
        that `minimize` takes, such as the paper's "fa"; "rfa" and "srfa" are reconstructions.
        "auto" is our best: "exact" for "distance", and a gradient descent from there for "mixed".
    objective
        "distance" is Eq. 7, the mean distance from each training row to its own class's centroid.
        "mixed" is half the training error rate plus half of Eq. 7 over the box's diagonal.
    budget
        How many times a search may evaluate the objective.
    random_state
        A seed or a NumPy generator, for the optimizer. None differs in each fit.

    Attributes
    ----------
    centroids_
        One row for each of `classes_`.
    objective_value_
        The objective at `centroids_`.
    optimum_, certificate_
        The exact minimum of Eq. 7, and a proven bound on its error. NaN for "mixed".
    optimality_gap_
        `objective_value_ / optimum_ - 1`, or the difference where the optimum is 0.
    history_
        The best value after each evaluation; one value for "exact" and "mean".
    """

    scores_are_distances = True
    """They are in the inputs' units, so an ensemble takes this learner's votes, not its scores."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Place one centroid for each class.

        Parameters
        ----------
        X
            The training rows, as finite numbers of shape (rows, inputs).
        y
            The class of each row.

        Returns
        -------
        CentroidClassifier
            Itself, fitted.
        """
        rows, classes, labels = training_data(self, X, y)
        super().fit(rows, labels)
        self.classes_ = classes
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Give each row the class of its nearest centroid.

        Parameters
        ----------
        X
            Rows with the inputs that `fit` saw.

        Returns
        -------
        ndarray of shape (rows,)
            One of `classes_` for each row.
        """
        return super().predict(rows_to_classify(self, X))

    def decision_function(self, X: ArrayLike) -> Floats:
        """Score each row for each class, as for ROC curves.

        Parameters
        ----------
        X
            Rows with the inputs that `fit` saw.

        Returns
        -------
        ndarray of shape (rows, classes), or (rows,) for two classes
            Minus the distance to each centroid; of two, how much nearer the second one is.
        """
        scores = -cdist(rows_to_classify(self, X), self.centroids_)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores
