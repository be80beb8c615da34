"""JOB ARGUMENT...: the peer's nearest match to one of the smaller tools. Only the work is timed, not the reading."""
job, *given = sys.argv[1:]

if job == "distance":
    import numpy
    from scipy import ndimage

    mask = numpy.pad(numpy.fromfile(given[0], numpy.uint8).reshape([int(side) for side in given[:0:-1]]), 1)
    steps = [lambda: ndimage.distance_transform_edt(mask)]
else:
    import open3d

    if job == "subsample":
        cloud = open3d.io.read_point_cloud(given[0])
        steps = [lambda: cloud.voxel_down_sample(float(given[1]))]
    elif job == "compare":
        measured, reference = map(open3d.io.read_point_cloud, given)
        steps = [lambda: measured.compute_point_cloud_distance(reference)]
    else:
        mesh = open3d.io.read_triangle_mesh(given[0])
        steps = [mesh.remove_duplicated_vertices, mesh.remove_degenerate_triangles, mesh.remove_duplicated_triangles]
        steps += [mesh.remove_unreferenced_vertices, mesh.orient_triangles]

start = perf_counter()
for step in steps:
    step()
report(perf_counter() - start)
