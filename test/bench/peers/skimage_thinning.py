"""IN OUT.npy WIDTH HEIGHT DEPTH: thins a mask of bytes, and counts the ends of the result."""
import numpy
from skimage import morphology

source, result, width, height, depth = *sys.argv[1:3], *map(int, sys.argv[3:6])
mask = numpy.fromfile(source, numpy.uint8).reshape(depth, height, width)
start = perf_counter()
thinned = morphology.skeletonize(mask, method="lee") > 0
seconds = perf_counter() - start
voxels = numpy.argwhere(thinned)
numpy.save(result, voxels)
padded = numpy.pad(thinned, 1)
report(seconds, ends=sum(int(padded[z : z + 3, y : y + 3, x : x + 3].sum() == 2) for z, y, x in voxels))
