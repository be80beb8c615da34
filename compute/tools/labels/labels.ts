import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { quoted } from '../../core/wording.ts';
import { type Attribute, columnValues } from '../../geometry/attribute.ts';
import { AttributeWriter } from '../../geometry/attribute-writer.ts';
import { voxelVolume } from '../../geometry/grid-frame.ts';
import { keepVoxels } from '../../geometry/voxel-filter.ts';
import { MATERIAL, MAX_LABEL, type VoxelData, type VoxelMaterial } from '../../geometry/voxel-grid.ts';
import { overlapOfSegments, segmentsByLabel } from '../../geometry/voxel-labels.ts';
import { attributeNamed, readSlab } from '../../geometry/voxel-slab.ts';
import type { ToolFunction } from '../define-tool.ts';
import { chooseLabels } from './choose.ts';
import type { labels } from './declaration.ts';

const MAX_NAMED = 12;

export const run: ToolFunction<typeof labels> = async ({ job }, { grid }, { keep, invert }) => {
  const attribute = attributeNamed(grid, MATERIAL);
  if (!attribute || !grid.materials)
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
  const { kept, labelOf } = withoutLostOverlaps(materials.filter((material) => isChosen(material) !== invert));
  const voxels = await keepVoxels(job, grid, attribute, (label) => labelOf[label] !== 0);
  const isRelabelled = labelOf.some((label, before) => label !== 0 && label !== before);
  const data = { ...(isRelabelled ? await relabelled(job, voxels, labelOf) : voxels), materials: kept };
  if (data.voxelCount === 0) job.warn('no voxel is left');
  return { data, report: { volume: data.voxelCount * voxelVolume(data) } };
};

/** Voxels that a kept segment shared with one that has gone become simply its own. `labelOf` is 0 for what has gone. */
function withoutLostOverlaps(materials: VoxelMaterial[]): { kept: VoxelMaterial[]; labelOf: Uint16Array } {
  const labelOf = new Uint16Array(MAX_LABEL + 1);
  const bySegments = new Map<string, VoxelMaterial>();
  for (const [label, segments] of segmentsByLabel(materials)) {
    const key = segments.map((segment) => segment.label).join();
    const { overlapOf: _, ...alone } = segments[0];
    const material = bySegments.get(key) ?? (segments.length > 1 ? { ...overlapOfSegments(segments), label } : alone);
    bySegments.set(key, material);
    labelOf[label] = material.label;
  }
  return { kept: [...bySegments.values()], labelOf };
}

async function relabelled(job: Job, grid: VoxelData, labelOf: Uint16Array): Promise<VoxelData> {
  const attribute = attributeNamed(grid, MATERIAL) as Attribute;
  const writer = new AttributeWriter(job.store, attribute);
  for (let slab = 0; slab < grid.slabs.length; slab++) {
    await job.advance('Relabelling', slab / grid.slabs.length);
    const labels = columnValues((await readSlab(job.store, grid, slab, [attribute])).columns[0]);
    await writer.append(labels.map((label) => labelOf[label]));
  }
  const written = writer.finish(grid.voxelCount);
  return { ...grid, attributes: grid.attributes?.map((other) => (other === attribute ? written : other)) };
}
