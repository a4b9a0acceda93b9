"""Prints the least CPU time of pandas' read_csv on a file that is already in memory."""
import io
import json
import sys
import time

import pandas

with open(sys.argv[1], "rb") as file:
    content = file.read()
times = []
for _ in range(int(sys.argv[2])):
    start = time.process_time()
    table = pandas.read_csv(io.BytesIO(content))
    times.append(time.process_time() - start)
print(json.dumps({"seconds": min(times), "rows": len(table)}))
