import { InputError } from '../../core/errors.ts';
import { quoted } from '../../core/wording.ts';
import { voxelVolume } from '../../geometry/grid-frame.ts';
import { keepVoxels } from '../../geometry/voxel-filter.ts';
import { MATERIAL, MAX_LABEL, type VoxelData } from '../../geometry/voxel-grid.ts';
import { attributeNamed } from '../../geometry/voxel-slab.ts';
import type { ToolFunction } from '../declaration.ts';
import { chooseLabels } from './choose.ts';

const MAX_NAMED = 12;

export const keepLabels: ToolFunction = async ({ job }, inputs, { keep, invert }) => {
  const grid = inputs.grid as VoxelData;
  const attribute = attributeNamed(grid, MATERIAL);
  if (!attribute || !grid.materials)
    throw new InputError('the grid has no labels; Threshold chooses voxels by their grey values');
  const { materials } = grid;
  const { chosen, unknown } = chooseLabels(materials, String(keep));
  if (unknown.length > 0 || chosen.size === 0) {
    const known = materials.slice(0, MAX_NAMED).map(({ label, name }) => `${label} (${name})`);
    throw new InputError(
      `there is no label ${quoted(unknown[0] ?? '')}; the grid has ${known.join(', ')}${materials.length > MAX_NAMED ? ' and more' : ''}`,
    );
  }
  // What a segment shares with another is part of it.
  const kept = materials.filter(
    ({ label, overlapOf = [] }) => [label, ...overlapOf].some((own) => chosen.has(own)) !== invert,
  );
  const isKept = new Uint8Array(MAX_LABEL + 1);
  for (const { label } of kept) isKept[label] = 1;
  const data = { ...(await keepVoxels(job, grid, attribute, (label) => isKept[label] === 1)), materials: kept };
  if (data.voxelCount === 0) job.warn('no voxel is left');
  return { data, facts: { volume: data.voxelCount * voxelVolume(data) } };
};
