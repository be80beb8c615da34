import type { Layer } from '../../../compute/geometry/layer.ts';
import type { LayerRecord } from '../../../compute/geometry/layer-record.ts';
import { ancestryOf } from '../../document/lineage.ts';
import { isScan } from '../../viewport/slices/sliced-layer.ts';

/**
 * The scan that a mask was taken from, and the grey value at which it was cut. Undefined if it was not cut at one,
 * or if voxels have been added since, which a surface at that value would leave out.
 */
export function levelBehind(
  mask: Layer,
  records: LayerRecord[],
): { scan: Layer; level: number; below: boolean } | undefined {
  const line = ancestryOf<LayerRecord>(mask, records);
  const scan = line.find(isScan);
  const made = scan && line[line.indexOf(scan) - 1]?.made;
  if (!scan || made?.type !== 'tool' || !['threshold', 'grow'].includes(made.tool)) return undefined;
  if (line.slice(0, line.indexOf(scan) - 1).some(mayAddVoxels)) return undefined;
  const { leastValue = made.parameters.min, greatestValue = made.parameters.max } = made.report.facts;
  const level = leastValue ?? greatestValue;
  return typeof level === 'number' ? { scan, level, below: typeof leastValue !== 'number' } : undefined;
}

function mayAddVoxels({ made }: LayerRecord): boolean {
  return made.type !== 'tool' || !(made.tool === 'crop' || made.report.facts.addedVolume === 0);
}
