"""c_means.py ROWS CLUSTERS FUZZIFIER ITERATIONS [whole]: scikit-fuzzy's seconds for one iteration, or the call."""

import json
import sys
from statistics import median
from time import perf_counter

from matrix import read_matrix
from skfuzzy import cmeans

rows, _ = read_matrix(sys.argv[1])
clusters, fuzzifier, iterations = int(sys.argv[2]), float(sys.argv[3]), int(sys.argv[4])


def seconds(count):
    start = perf_counter()
    cmeans(rows.T, clusters, fuzzifier, error=0, maxiter=count, seed=1)
    return perf_counter() - start


seconds(2)
if sys.argv[5:] == ["whole"]:
    print(json.dumps(median(seconds(iterations) for _ in range(3))))
else:
    # The difference of two runs leaves out what is done once.
    print(json.dumps(median((seconds(2 + iterations) - seconds(2)) / iterations for _ in range(3))))
