"""IN OUT TRIANGLES"""
import open3d

source, result, triangles = sys.argv[1:]
mesh = open3d.io.read_triangle_mesh(source)
start = perf_counter()
reduced = mesh.simplify_quadric_decimation(int(triangles))
seconds = perf_counter() - start
open3d.io.write_triangle_mesh(result, reduced)
report(seconds)
