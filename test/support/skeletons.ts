import { branchesOf, neighboursOf, nodePoint } from '../../compute/geometry/curve-graph.ts';
import { type CurveData, loadCurves } from '../../compute/geometry/curves.ts';
import type { LayerData, ParameterValues } from '../../compute/geometry/layer.ts';
import type { Vec3 } from '../../compute/geometry/vector.ts';
import type { Gpu } from '../../compute/gpu/device.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { skeleton } from '../../compute/tools/skeleton/declaration.ts';
import { gridOf, type Pose, type Solid } from './axis-solids.ts';
import { newJob, store } from './workspace.ts';

export async function curvesOf(data: CurveData, toSolid = (point: Vec3) => point) {
  const graph = await loadCurves(store, data);
  const points = Array.from(graph.radii, (_, node) => toSolid(nodePoint(graph, node)));
  const neighbours = neighboursOf(points.length, graph.edges);
  const { components, loops, ends } = data.measures;
  const tips = points.filter((_, node) => neighbours[node].length === 1);
  return { data, graph, points, tips, branches: branchesOf(graph), counts: [components, loops, ends] };
}

export async function skeletonOf(model: LayerData, parameters: ParameterValues = {}, gpu?: Gpu, toSolid = undefined) {
  const job = newJob();
  const { data, report } = await runTool(job, skeleton, { model }, parameters, gpu);
  return { ...(await curvesOf(data as CurveData, toSolid)), facts: report.facts, warnings: job.warnings };
}

/** Its `points` and `tips` are in the solid's own coordinates. */
export async function skeletonOfSolid(solid: Solid, pose: Pose = {}, parameters: ParameterValues = {}, gpu?: Gpu) {
  const { grid, toSolid } = await gridOf(store, solid, pose);
  return skeletonOf(grid, parameters, gpu, toSolid);
}

/** The parts and tunnels of a mask with an empty margin and no cavity, from the Euler number of its closed cubes. */
export function topologyOf(mask: Uint8Array, [width, height]: Vec3) {
  const strides = [1, width, width * height];
  let euler = 0;
  for (let spanned = 0; spanned < 8; spanned++) {
    // A corner, edge, face or cube belongs to the voxels on both sides of it along each axis that it does not span.
    const owners = strides.reduce(
      (all, stride, axis) => (spanned & (1 << axis) ? all : all.flatMap((at) => [at, at - stride])),
      [0],
    );
    for (let cell = 0; cell < mask.length; cell++)
      if (owners.some((at) => mask[cell + at])) euler += [2, 8].includes(owners.length) ? -1 : 1;
  }
  const around = strides.reduce((all, stride) => all.flatMap((at) => [at - stride, at, at + stride]), [0]);
  const left = mask.slice();
  let parts = 0;
  for (let start = left.indexOf(1); start >= 0; start = left.indexOf(1, start), parts++) {
    left[start] = 0;
    for (const stack = [start]; stack.length > 0; ) {
      const cell = stack.pop();
      for (const at of around) if (left[cell + at]) left[stack[stack.push(cell + at) - 1]] = 0;
    }
  }
  return [parts, parts + euler];
}
