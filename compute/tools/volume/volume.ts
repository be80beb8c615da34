import { boundsInView } from '../../algorithms/terrain/raster/plan-grid.ts';
import { axesFromAbove } from '../../algorithms/terrain/raster/rasterize.ts';
import { measureVolume, type Volumes } from '../../algorithms/terrain/volume/measure-volume.ts';
import { placeOutline } from '../../algorithms/terrain/volume/place-outline.ts';
import { UsageError } from '../../core/errors.ts';
import { mention } from '../../core/mentions.ts';
import { rounded } from '../../core/wording.ts';
import { scaledRange } from '../../geometry/attribute.ts';
import type { Bounds } from '../../geometry/bounds.ts';
import { add, scale, type Vec3, vectorsIn } from '../../geometry/vector.ts';
import type { ToolContext } from '../declaration.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { volume } from './declaration.ts';
import { READ_OUTLINE } from './tasks.ts';

/** A survey's ragged edge leaves about this much of an outline that follows it. */
const RAGGED = 0.005;

export const run: ToolFunction<typeof volume> = async (
  context,
  { survey, base },
  { level, outline: file, corners, of, cell },
) => {
  if (base && level !== undefined) throw new UsageError(`give only one of ${mention('level')} and ${mention('base')}`);
  if (file && corners) throw new UsageError(`give only one of ${mention('outline')} and ${mention('corners')}`);
  if (!file && !corners && !base && level === undefined)
    throw new UsageError(
      `there is nothing to measure from: draw an outline, or give ${mention('outline')}, ${mention('level')} or ${mention('base')}`,
    );
  if (corners && corners.length % 3 !== 0)
    throw new UsageError(`${mention('corners')} must be x, y and z of each corner`);
  const outline =
    file && survey.bounds ? await outlineInFile(context, file, survey.bounds) : corners && [vectorsIn(corners)];
  const { parts, map } = await measureVolume(context, survey, {
    outline,
    level,
    base,
    isTerrain: of === 'terrain',
    cell,
  });

  const each = (name: keyof Volumes): number[] => parts.map((part) => part[name]);
  const [above, below, area, spanned, beyond] = (['above', 'below', 'area', 'spanned', 'beyond'] as const).map((name) =>
    each(name).reduce((sum, value) => sum + value),
  );
  if (beyond > RAGGED * area)
    context.job.warn(`${rounded((100 * beyond) / area, 2)}% of the outline lies beyond the survey, and adds no volume`);
  const [least, greatest] = scaledRange(map.attributes[0]);
  const reach = Math.max(greatest, -least) || map.cellSize[0];
  return {
    data: { ...map, attributes: map.attributes.with(0, { ...map.attributes[0], diverging: { reach } }) },
    report: {
      above,
      below,
      net: above - below,
      area,
      noData: (spanned + beyond) / area,
      base: base ? 'survey' : level === undefined ? 'rim' : 'level',
      highest: Math.max(0, greatest),
      deepest: Math.max(0, -least),
      cell: map.cellSize[0],
      ...(parts.length > 1 && { aboveEach: each('above'), belowEach: each('below'), areaEach: each('area') }),
    },
  };
};

async function outlineInFile(context: ToolContext, path: string, bounds: Bounds): Promise<Vec3[][]> {
  const axes = axesFromAbove(context.up);
  const outline = await context.runTask(READ_OUTLINE, path, null);
  const rings = await placeOutline(context.job, outline, context, boundsInView(bounds, axes));
  return rings.map((ring) => ring.map(([x, y]) => add(scale(axes[0], x), scale(axes[1], y))));
}
