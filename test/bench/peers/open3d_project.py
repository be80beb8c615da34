"""Prints the milliseconds that Open3D takes to project float32 points into each of some cameras, after a warm-up."""
import json
import sys
import time

import numpy as np
import open3d as o3d

points_path, cameras_json = sys.argv[1:]
cloud = o3d.t.geometry.PointCloud(o3d.core.Tensor.from_numpy(np.fromfile(points_path, np.float32).reshape(-1, 3)))


def project(camera):
    intrinsics, extrinsics = (o3d.core.Tensor(np.array(camera[key], np.float64)) for key in ("intrinsics", "extrinsics"))
    cloud.project_to_depth_image(camera["width"], camera["height"], intrinsics, extrinsics, 1.0, 1e6)


cameras = json.loads(cameras_json)
project(cameras[0])
start = time.perf_counter()
for camera in cameras:
    project(camera)
print(1000 * (time.perf_counter() - start) / len(cameras))
