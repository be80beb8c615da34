"""open3d_decimate.py IN OUT TRIANGLES: prints the milliseconds that the decimation itself takes."""
import sys
import time

import open3d

source, result, triangles = sys.argv[1:]
mesh = open3d.io.read_triangle_mesh(source)
start = time.perf_counter()
reduced = mesh.simplify_quadric_decimation(int(triangles))
elapsed = time.perf_counter() - start
open3d.io.write_triangle_mesh(result, reduced)
print(1000 * elapsed)
