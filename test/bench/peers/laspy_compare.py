# Whether two files hold the same records, in any order.
import sys

import laspy
import numpy


def rows(path):
    points = laspy.read(path).points.array
    return numpy.sort(points.view(f"S{points.itemsize}"))


print("same" if numpy.array_equal(rows(sys.argv[1]), rows(sys.argv[2])) else "DIFFERENT")
