"""Thins a mask of bytes, and prints the milliseconds that took and the ends of the result."""
import sys
import time

import numpy
from scipy import ndimage
from skimage import morphology

path, width, height, depth = sys.argv[1], *map(int, sys.argv[2:5])
mask = numpy.fromfile(path, numpy.uint8).reshape(depth, height, width)
start = time.perf_counter()
thinned = morphology.skeletonize(mask, method="lee") > 0
milliseconds = 1000 * (time.perf_counter() - start)
around = ndimage.convolve(thinned.astype(numpy.uint8), numpy.ones((3, 3, 3), numpy.uint8), mode="constant")
print(milliseconds, int((thinned & (around == 2)).sum()))
