"""IN OUT"""
import open3d

source, result = sys.argv[1:]
cloud = open3d.io.read_point_cloud(source)
start = perf_counter()
cloud.estimate_normals()
cloud.orient_normals_consistent_tangent_plane(10)
oriented = perf_counter()
mesh, _ = open3d.geometry.TriangleMesh.create_from_point_cloud_poisson(cloud)
end = perf_counter()
open3d.io.write_triangle_mesh(result, mesh)
report(end - start, solveMs=1000 * (end - oriented))
