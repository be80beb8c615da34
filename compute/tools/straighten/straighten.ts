import { ScalarVolume } from '../../algorithms/segmentation/scalar-volume.ts';
import { Course } from '../../algorithms/vessels/stations.ts';
import { straightened } from '../../algorithms/vessels/straighten.loop.ts';
import { InputError } from '../../core/errors.ts';
import { scaledRange } from '../../geometry/attribute.ts';
import { branchesOf, nodePoint } from '../../geometry/curve-graph.ts';
import { loadCurves } from '../../geometry/curves.ts';
import { worldToGrid } from '../../geometry/grid-frame.ts';
import type { ToolFunction } from '../define-tool.ts';
import { valuesOf } from '../shared/scans.ts';
import type { straighten } from './declaration.ts';

/** In voxels, for a line that has no radii. */
const LEAST_WIDTH = 48;

export const run: ToolFunction<typeof straighten> = async ({ job, units }, { scan, line }, { width }) => {
  const values = valuesOf(scan);
  const graph = await loadCurves(job.store, line);
  const [branch] = branchesOf(graph);
  if (!(branch?.length > 0)) throw new InputError('the line has no length');
  const isInScan = (node: number): boolean =>
    worldToGrid(scan, nodePoint(graph, node)).every((at, axis) => at >= 0 && at <= scan.dims[axis]);
  if (!branch.nodes.some(isInScan)) throw new InputError('the line does not pass through the scan');
  const widest = graph.radii.reduce((most, radius) => Math.max(most, radius), 0);
  const side = width ?? (widest > 0 ? 6 * widest : LEAST_WIDTH * Math.min(...scan.voxelSize));
  const volume = await ScalarVolume.load(job, scan, values);
  const data = await straightened(job, volume, new Course(graph, branch.nodes), side, scaledRange(values)[0]);
  // It no longer lies where the patient does.
  return { data, frame: { units, up: 'z' }, report: { lineLength: branch.length } };
};
