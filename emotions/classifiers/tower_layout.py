"""The form of the default model's two towers, shared by the recipe that trains them and the code that runs them."""

# The rows of the 48×48 crop that each tower sees. They share only the middle of the nose.
HALVES = {"upper": slice(0, 28), "lower": slice(24, 48)}

# Channels and stride of each 3×3 convolution. A tower's features are the means of its last channels.
LAYERS = ((24, 1), (48, 2), (48, 1), (96, 2), (96, 1), (96, 1), (128, 2), (128, 1))
FEATURES = LAYERS[-1][0]
