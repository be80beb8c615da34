"""IN.ply OUT.vdb RESOLUTION: a level set of a binary PLY that has float positions and triangles alone."""
import numpy
import pyopenvdb

source, result, resolution = sys.argv[1:]
head, body = open(source, "rb").read().split(b"end_header\n", 1)
count = int(re.search(rb"element vertex (\d+)", head)[1])
points = numpy.frombuffer(body, numpy.float32, 3 * count).reshape(-1, 3)
rows = numpy.frombuffer(body, numpy.dtype([("length", "u1"), ("corners", "<u4", 3)]), offset=12 * count)
triangles = numpy.ascontiguousarray(rows["corners"])
transform = pyopenvdb.createLinearTransform(float(numpy.ptp(points, axis=0).max()) / int(resolution))
start = perf_counter()
grid = pyopenvdb.FloatGrid.createLevelSetFromPolygons(points, triangles=triangles, transform=transform, halfWidth=1.5)
seconds = perf_counter() - start
pyopenvdb.write(result, grids=[grid])
report(seconds, voxels=grid.activeVoxelCount())
