import { cloudCutter, meshCutter } from '../../algorithms/spatial/cut-by-region.ts';
import { OutlineRegion } from '../../algorithms/spatial/region.ts';
import { InputError } from '../../core/errors.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { select } from './declaration.ts';

export const run: ToolFunction<typeof select> = async ({ job }, { layer }, { outline, eye, action }) => {
  const region = new OutlineRegion(outline, eye);
  const [cut, total, noun] =
    layer.kind === 'mesh'
      ? [await meshCutter(job, layer, region), layer.triangleCount, 'triangle']
      : [cloudCutter(job, layer, region), layer.pointCount, 'point'];
  const kept = await cut(Number(action === 'keep'));
  const selected = action === 'keep' ? (kept?.count ?? 0) : total - (kept?.count ?? 0);
  if (selected === 0) throw new InputError(`no ${noun} is inside the outline`);
  if (!kept) throw new InputError(`every ${noun} is inside the outline, so nothing would be left`);
  const part = action === 'split' ? await cut(1) : undefined;
  return {
    data: kept.data,
    report: { selected },
    extras: part && [{ suffix: 'part', data: part.data, isShown: true }],
  };
};
