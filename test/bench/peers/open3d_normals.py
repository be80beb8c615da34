"""IN OUT NEIGHBOURS"""
import open3d

source, result, neighbours = sys.argv[1:]
cloud = open3d.io.read_point_cloud(source)
start = perf_counter()
cloud.estimate_normals(open3d.geometry.KDTreeSearchParamKNN(int(neighbours)))
seconds = perf_counter() - start
open3d.io.write_point_cloud(result, cloud)
report(seconds)
