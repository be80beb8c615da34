"""MOVING FIXED VOXEL, with the steps and settings of Open3D's own guide to global registration."""
import open3d

steps = open3d.pipelines.registration
within = open3d.geometry.KDTreeSearchParamHybrid
moving, fixed = map(open3d.io.read_point_cloud, sys.argv[1:3])
voxel = float(sys.argv[3])
open3d.utility.random.seed(1)
start = perf_counter()
thinned = [cloud.voxel_down_sample(voxel) for cloud in (moving, fixed)]
for cloud in thinned:
    cloud.estimate_normals(within(2 * voxel, 30))
features = [steps.compute_fpfh_feature(cloud, within(5 * voxel, 100)) for cloud in thinned]
checks = [steps.CorrespondenceCheckerBasedOnEdgeLength(0.9), steps.CorrespondenceCheckerBasedOnDistance(1.5 * voxel)]
rough = steps.registration_ransac_based_on_feature_matching(
    *thinned, *features, True, 1.5 * voxel, steps.TransformationEstimationPointToPoint(), 3, checks,
    steps.RANSACConvergenceCriteria(100000, 0.999))
fixed.estimate_normals(within(2 * voxel, 30))
fine = steps.registration_icp(moving, fixed, 0.4 * voxel, rough.transformation, steps.TransformationEstimationPointToPlane())
report(perf_counter() - start, matrix=fine.transformation.flatten().tolist())
