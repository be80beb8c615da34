"""open3d_normals.py IN NEIGHBOURS: prints the milliseconds that the estimate itself takes, and then their CPU time."""
import sys
import time

import open3d

source, neighbours = sys.argv[1:]
cloud = open3d.io.read_point_cloud(source)
start, cpu_start = time.perf_counter(), time.process_time()
cloud.estimate_normals(open3d.geometry.KDTreeSearchParamKNN(int(neighbours)))
print(1000 * (time.perf_counter() - start), 1000 * (time.process_time() - cpu_start))
