import type { Job } from '../../core/job.ts';
import { type Attribute, columnValues } from '../../geometry/attribute.ts';
import { AttributeWriter } from '../../geometry/attribute-writer.ts';
import { keepVoxels } from '../../geometry/voxel-filter.ts';
import { MATERIAL, MAX_LABEL, type VoxelData, type VoxelMaterial } from '../../geometry/voxel-grid.ts';
import { overlapOfSegments, segmentsByLabel } from '../../geometry/voxel-labels.ts';
import { attributeNamed, readSlab } from '../../geometry/voxel-slab.ts';

/** Keeps the voxels of some of a labelled grid's materials. */
export async function keepLabels(job: Job, grid: VoxelData, materials: VoxelMaterial[]): Promise<VoxelData> {
  const { kept, labelOf } = withoutLostOverlaps(materials);
  const voxels = await keepVoxels(
    job,
    grid,
    attributeNamed(grid, MATERIAL) as Attribute,
    (label) => labelOf[label] !== 0,
  );
  const isRelabelled = labelOf.some((label, before) => label !== 0 && label !== before);
  return { ...(isRelabelled ? await relabelled(job, voxels, labelOf) : voxels), materials: kept };
}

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
