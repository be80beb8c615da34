"""scipy_voxels.py MASK X Y Z: prints the milliseconds of SciPy's distance transform and scikit-image's marching cubes."""
import sys
import time

import numpy
from scipy import ndimage
from skimage import measure

mask = numpy.pad(numpy.fromfile(sys.argv[1], numpy.uint8).reshape([int(side) for side in sys.argv[:1:-1]]), 1)
for work in (lambda: ndimage.distance_transform_edt(mask), lambda: measure.marching_cubes(mask, 0.5)):
    start = time.perf_counter()
    work()
    print(1000 * (time.perf_counter() - start))
