"""The published methods, as scikit-learn estimators. The default model needs none of them."""
