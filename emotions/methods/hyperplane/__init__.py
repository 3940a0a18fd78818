"""The hyperplane method: a person draws lines on a map of the examples, and each becomes a hyperplane.

1. Multidimensional scaling lays the examples out on a plane (`layout`).
2. A line, or a chain of up to 20 segments, is drawn between classes. With none given, the tree proposes up to 12.
3. As many points of each segment as there are features are mapped back, keeping their distances to the data.
4. Those points lie almost on one line, so many hyperplanes pass through them. Mien takes the one that agrees best with
   the sides drawn, and reports that agreement (`lines`).
5. Each further line splits one leaf of a decision tree (`tree`). A face exactly on a hyperplane is uncertain.

The classifier `linear` fits the hyperplanes directly by logistic regression, which shows what the flat map loses. The
features `scores` are the default model's seven scores, in place of the seven shapes.
"""
