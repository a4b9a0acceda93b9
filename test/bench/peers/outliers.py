"""outliers.py LOG TEST: the test rows' scores by an isolation forest and by the 5th neighbour."""

import json
import sys

from matrix import read_matrix
from sklearn.ensemble import IsolationForest
from sklearn.neighbors import NearestNeighbors

log, _ = read_matrix(sys.argv[1])
test, _ = read_matrix(sys.argv[2])
forest = -IsolationForest(random_state=1).fit(log).score_samples(test)
distances, _ = NearestNeighbors(n_neighbors=5, algorithm="brute").fit(log).kneighbors(test)
print(json.dumps({"isolation forest": forest.tolist(), "5th neighbour": distances[:, -1].tolist()}))
