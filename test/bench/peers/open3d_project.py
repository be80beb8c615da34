"""POINTS MAP.npy JSON: writes a depth map for each camera. POINTS is a PLY, or bare float32 about the JSON's origin."""
import numpy
import open3d

source, result, given = sys.argv[1], sys.argv[2], json.loads(sys.argv[3])
if source.endswith(".ply"):
    points = (open3d.t.io.read_point_cloud(source).point.positions.numpy() - given["origin"]).astype(numpy.float32)
else:
    points = numpy.fromfile(source, numpy.float32).reshape(-1, 3)
cloud = open3d.t.geometry.PointCloud(open3d.core.Tensor.from_numpy(points))

projecting = []
first = perf_counter()
for camera in given["cameras"]:
    matrices = (open3d.core.Tensor(numpy.array(camera[key], numpy.float64)) for key in ("intrinsics", "extrinsics"))
    start = perf_counter()
    depths = cloud.project_to_depth_image(camera["width"], camera["height"], *matrices, 1.0, 1e6)
    projecting.append(perf_counter() - start)
    numpy.save(result, depths.as_tensor().numpy())
# The median leaves out the first call's warming up.
report(float(numpy.median(projecting)) * len(projecting), loopMs=1000 * (perf_counter() - first))
