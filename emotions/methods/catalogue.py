"""The methods and their options, by name. Listing them imports none of them."""

from dataclasses import dataclass

MOST_ADDED = 20  # expressions that kriging can be given beyond the seven


@dataclass(frozen=True)
class Method:
    """The first of `classifiers` and of `features` is the default."""

    summary: str
    classifiers: tuple[str, ...] = ()
    features: tuple[str, ...] = ()


METHODS = {
    "default": Method("the default model, with its last layer refitted"),
    "intervals": Method("seven shapes compared with published ranges"),
    "three-features": Method("eyes, lips and brows, each low, normal or high"),
    "hyperplane": Method(
        "a decision tree of hyperplanes",
        classifiers=("tree", "linear", "printed", "printed-earlier"),
        features=("shapes", "scores"),
    ),
    "triangles": Method(
        "five triangles and their inscribed circles",
        classifiers=("forest", "tree", "neighbours", "svm", "parzen", "elm"),
        features=("circle-area", "circumference", "area", "all"),
    ),
    "distances": Method(
        "153 distances between eighteen points",
        classifiers=(
            "pca-network",
            "network",
            "fisher-network",
            "svm",
            "pca-svm",
            "fisher-svm",
            "linear",
            "fear-network",
        ),
    ),
    "kriging": Method("kriging onto valence and arousal", features=("distances", "shapes", "pixels", "scores")),
}
