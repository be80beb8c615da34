import { keepLabels } from '../../algorithms/segmentation/keep-labels.ts';
import { InputError } from '../../core/errors.ts';
import { quoted } from '../../core/wording.ts';
import { voxelVolume } from '../../geometry/grid-frame.ts';
import { MATERIAL, type VoxelMaterial } from '../../geometry/voxel-grid.ts';
import { attributeNamed } from '../../geometry/voxel-slab.ts';
import type { ToolFunction } from '../define-tool.ts';
import { chooseLabels } from './choose.ts';
import type { labels } from './declaration.ts';

const MAX_NAMED = 12;

export const run: ToolFunction<typeof labels> = async ({ job }, { grid }, { keep, invert }) => {
  if (!attributeNamed(grid, MATERIAL) || !grid.materials)
    throw new InputError('the grid has no labels; Threshold chooses voxels by their grey values');
  const { materials } = grid;
  const { chosen, unknown } = chooseLabels(materials, keep);
  if (unknown.length > 0 || chosen.size === 0) {
    const known = materials.slice(0, MAX_NAMED).map(({ label, name }) => `${label} (${name})`);
    throw new InputError(
      `there is no label ${quoted(unknown[0] ?? '')}; the grid has ${known.join(', ')}${materials.length > MAX_NAMED ? ' and more' : ''}`,
    );
  }
  // What a segment shares with another is part of it.
  const isChosen = ({ label, overlapOf = [] }: VoxelMaterial): boolean =>
    [label, ...overlapOf].some((own) => chosen.has(own));
  const data = await keepLabels(
    job,
    grid,
    materials.filter((material) => isChosen(material) !== invert),
  );
  if (data.voxelCount === 0) job.warn('no voxel is left');
  return { data, report: { volume: data.voxelCount * voxelVolume(data) } };
};
