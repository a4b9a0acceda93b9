"""readable.py figs|cart TRAIN TEST SIZE...: trees of at most so many splits, as [splits, accuracy]."""

import json
import sys

from matrix import read_matrix

name, train, test, *sizes = sys.argv[1:]
rows, labels = read_matrix(train)
test_rows, test_labels = read_matrix(test)


def fit(size):
    if name == "figs":
        from imodels import FIGSClassifier

        model = FIGSClassifier(max_rules=size).fit(rows, labels)
        return model, model.complexity_
    from sklearn.tree import DecisionTreeClassifier

    model = DecisionTreeClassifier(max_leaf_nodes=size + 1, random_state=1).fit(rows, labels)
    return model, model.get_n_leaves() - 1


points = []
for size in sizes:
    model, splits = fit(int(size))
    points.append([int(splits), float((model.predict(test_rows) == test_labels).mean())])
print(json.dumps(points))
