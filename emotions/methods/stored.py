"""Estimators whose whole fitted state is a few declared arrays, so that it can be stored as data and checked."""

from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, validate_data

# Far above any fitted model, and low enough that a crafted file cannot make one answer cost gigabytes.
_LARGEST_NUMBER, _LONGEST_AXIS, _MOST_NUMBERS = 1e15, 200_000, 2**25


class StoredEstimator(BaseEstimator):
    # Each fitted attribute, with a name for each of its axes ("" for one number). Axes of one name have one
    # length: "features" and "classes" are the estimator's own, and a number stands for itself.
    stored: ClassVar[dict[str, str]] = {}

    def state(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """What can be written as JSON, and the arrays."""
        check_is_fitted(self)
        facts = {"parameters": self.get_params(), "features": getattr(self, "n_features_in_", None)}
        if hasattr(self, "classes_"):
            facts["classes"] = self.classes_.tolist()
        return facts, {name: np.asarray(getattr(self, name)) for name in self.stored}

    @classmethod
    def from_state(cls, facts: dict[str, Any], arrays: dict[str, np.ndarray]) -> Self:
        """The estimator again. Raises ValueError, LookupError or TypeError if the state is not sound."""
        estimator, lengths = cls(**facts["parameters"]), {}
        if facts["features"] is not None:
            lengths["features"] = estimator.n_features_in_ = facts["features"]
        if "classes" in facts:
            estimator.classes_ = np.array(facts["classes"])
            lengths["classes"] = len(estimator.classes_)
        for name, axes in cls.stored.items():
            array = arrays[name]
            for axis, length in zip(axes.split(), array.shape, strict=True):
                if length != (int(axis) if axis.isdigit() else lengths.setdefault(axis, length)):
                    raise ValueError(f"{name} has the wrong shape")
            if array.size > _MOST_NUMBERS or (axes != "bytes" and max(array.shape, default=0) > _LONGEST_AXIS):
                raise ValueError(f"{name} is too large")
            if not (array.min() > -_LARGEST_NUMBER and array.max() < _LARGEST_NUMBER):
                raise ValueError(f"{name} holds numbers out of range")
            setattr(estimator, name, array[()])
        estimator._prepare()
        return estimator

    def _prepare(self) -> None:
        """After loading: check what shapes cannot show, and work out what is not stored."""

    def _numbers(self, X: np.ndarray, fitting: bool = False) -> np.ndarray:
        if not fitting:
            check_is_fitted(self)
        return validate_data(self, X, reset=fitting, dtype=np.float64)
