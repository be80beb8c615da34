import { shrunkToFit, voxelsByBox } from '../../algorithms/segmentation/crop-grid.ts';
import { pointsByBox } from '../../algorithms/spatial/crop-cloud.ts';
import { InputError } from '../../core/errors.ts';
import { coordinate } from '../../core/wording.ts';
import { kindOf } from '../../geometry/kinds.ts';
import type { ToolFunction } from '../define-tool.ts';
import { boxBetween } from './box.ts';
import type { crop } from './declaration.ts';

export const run: ToolFunction<typeof crop> = async ({ job, up }, { cloud: layer }, { min, max, outside }) => {
  const [count, noun] = kindOf(layer).size(layer);
  const whole = layer.kind === 'cloud' ? 'cloud' : 'grid';
  if (!layer.bounds) throw new InputError(`the ${whole} has no ${noun}s`);
  const box = boxBetween(min, max, up);
  const data = await (layer.kind === 'cloud'
    ? pointsByBox(job, layer, box, !outside)
    : voxelsByBox(job, layer, box, !outside));
  const [kept] = kindOf(data).size(data);
  if (kept === 0) {
    const [from, to] = [layer.bounds.min, layer.bounds.max].map((corner) => corner.map(coordinate).join(','));
    throw new InputError(
      `no ${noun} lies ${outside ? 'outside' : 'inside'} the box; the ${whole} reaches from ${from} to ${to}`,
    );
  }
  return {
    data: data.kind === 'voxels' && !outside ? await shrunkToFit(job, data) : data,
    report: { removed: count - kept },
  };
};
