"""openvdb_voxelize.py POSITIONS INDICES RESOLUTION: prints the milliseconds that a level set of the mesh takes."""
import sys
import time

import numpy
import pyopenvdb

points = numpy.fromfile(sys.argv[1], numpy.float32).reshape(-1, 3)
triangles = numpy.fromfile(sys.argv[2], numpy.uint32).reshape(-1, 3)
transform = pyopenvdb.createLinearTransform(float(numpy.ptp(points, axis=0).max()) / int(sys.argv[3]))
start = time.perf_counter()
pyopenvdb.FloatGrid.createLevelSetFromPolygons(points, triangles=triangles, transform=transform, halfWidth=1.5)
print(1000 * (time.perf_counter() - start))
