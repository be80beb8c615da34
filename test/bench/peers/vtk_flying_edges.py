"""vtk_flying_edges.py SCAN.mha LEVEL RUNS: VTK's flying edges at its quickest, with no normals, on a scan in memory."""
import vtk

reader = vtk.vtkMetaImageReader()
reader.SetFileName(sys.argv[1])
reader.Update()
times = []
for _ in range(int(sys.argv[3])):
    edges = vtk.vtkFlyingEdges3D()
    edges.SetInputData(reader.GetOutput())
    edges.SetValue(0, float(sys.argv[2]))
    edges.ComputeNormalsOff()
    edges.ComputeScalarsOff()
    start = perf_counter()
    edges.Update()
    times.append(perf_counter() - start)
report(min(times), triangles=edges.GetOutput().GetNumberOfCells(), threads=vtk.vtkSMPTools.GetEstimatedNumberOfThreads())
