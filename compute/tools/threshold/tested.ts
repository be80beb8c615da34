import { rounded } from '../../core/wording.ts';
import { type Attribute, scaledRange } from '../../geometry/attribute.ts';
import { INTENSITY, MATERIAL, type VoxelData } from '../../geometry/voxel-grid.ts';
import { seriesOf } from '../../geometry/voxel-scalars.ts';

/**
 * The named attribute, provided that it is one number for each voxel. Without a name it is the newest, or the first
 * volume of a series. The labels stand in for grey values, since a scan of few values is read as labels.
 */
export function testedAttribute(grid: VoxelData, wanted?: string): Attribute | undefined {
  const find = (some?: string): Attribute | undefined =>
    grid.attributes?.findLast(({ name, components }) => components === 1 && name === (some ?? name));
  const [found, series] = [find(wanted), seriesOf(grid)];
  if (!wanted && found && series.includes(found)) return series[0];
  return found ?? (wanted === INTENSITY ? find(MATERIAL) : undefined);
}

export function rangeInWords(attribute: Attribute): string {
  const [least, greatest] = scaledRange(attribute).map((end) => rounded(end));
  return `${attribute.name} runs from ${least} to ${greatest}`;
}
