import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { asNumbers, isFloat } from '../../core/scalars.ts';
import { PLAIN_COLORS } from '../../display/colors.ts';
import {
  type Attribute,
  COLOR,
  type ColumnFormat,
  elementBytes,
  formatOf,
  fullBrightness,
} from '../../geometry/attribute.ts';
import { MATERIAL, type VoxelData, type VoxelMaterial } from '../../geometry/voxel-grid.ts';
import { attributeNamed } from '../../geometry/voxel-slab.ts';
import { gatherRanked, NO_RANK } from './ranks.ts';

export interface JoinedAttributes {
  formats: ColumnFormat[];
  materials: VoxelMaterial[];
  /** The values of voxels that have a rank in the first grid, or else in the second. */
  runsOf(ranks: Float64Array[]): Promise<ArrayBufferView[]>;
}

interface Joined {
  format: ColumnFormat;
  runOf(ranks: Float64Array[]): Promise<ArrayBufferView>;
}

/** Every attribute that either grid has. */
export function joinAttributes(job: Job, first: VoxelData, second: VoxelData): JoinedAttributes {
  const names = new Set([first, second].flatMap(({ attributes = [] }) => attributes.map(({ name }) => name)));
  const labels = names.has(MATERIAL) ? joinMaterials(job, first, second) : undefined;
  const all = [...names].map((name) =>
    labels && name === MATERIAL ? labels : joinValues(job, attributeNamed(first, name), attributeNamed(second, name)),
  );
  return {
    formats: all.map(({ format }) => format),
    materials: labels?.materials ?? [],
    runsOf: async (ranks) => {
      const runs: ArrayBufferView[] = [];
      for (const { runOf } of all) runs.push(await runOf(ranks));
      return runs;
    },
  };
}

function joinValues(job: Job, ...given: (Attribute | undefined)[]): Joined {
  const model = (given[0] ?? given[1]) as Attribute;
  const format = formatOf(model);
  const usable = given.map((one) =>
    one && JSON.stringify(formatOf(one)) === JSON.stringify(format) ? one : undefined,
  );
  const isColor = format.name === COLOR;
  const blank = isColor ? (PLAIN_COLORS.mesh[1] / 255) * fullBrightness(model) : isFloat(format.type) ? Number.NaN : 0;
  if (!usable.every(Boolean)) {
    const filler = isColor ? 'are grey' : `have ${blank}`;
    job.warn(
      `the solids do not both have "${format.name}" in one form, so the ${usable[0] ? 'other' : 'first'} one's voxels ${filler}`,
    );
  }
  return {
    format,
    runOf: async (ranks) => {
      const run = new Uint8Array(ranks[0].length * elementBytes(format));
      asNumbers(format.type, run).fill(blank);
      for (const [at, attribute] of usable.entries()) if (attribute) await gatherRanked(job, attribute, ranks[at], run);
      return run;
    },
  };
}

/** Materials of one name become one. A solid without any, or a label that is taken by another name, gets a new label. */
function joinMaterials(job: Job, first: VoxelData, second: VoxelData): Joined & { materials: VoxelMaterial[] } {
  const attributes = [first, second].map((grid) => attributeNamed(grid, MATERIAL));
  const materials = [...(first.materials ?? [])];
  const named = [...materials, ...(second.materials ?? [])].map(({ label }) => label);
  let highest = named.reduce((a, b) => Math.max(a, b), Math.max(...attributes.map((one) => one?.range[1] ?? 0)));
  const relabelled = new Map<number, number>();
  for (const material of second.materials ?? []) {
    const same = first.materials?.find(({ name }) => name === material.name);
    const isTaken = materials.some(({ label }) => label === material.label);
    const label = same?.label ?? (isTaken ? ++highest : material.label);
    relabelled.set(material.label, label);
    const overlapOf = material.overlapOf?.map((segment) => relabelled.get(segment) ?? segment);
    if (!same) materials.push({ ...material, label, ...(overlapOf && { overlapOf }) });
  }
  if (!attributes.every(Boolean)) materials.push({ label: ++highest, name: attributes[0] ? 'added' : 'original' });
  if (highest > 0xffff) throw new InputError('the solids have more than 65,535 materials between them');
  return {
    format: { name: MATERIAL, type: highest > 0xff ? 'uint16' : 'uint8', components: 1 },
    materials,
    runOf: async (ranks) => {
      const run = new (highest > 0xff ? Uint16Array : Uint8Array)(ranks[0].length).fill(highest);
      for (const [source, attribute] of attributes.entries()) {
        if (!attribute) continue;
        const labels = asNumbers(attribute.type, await gatherRanked(job, attribute, ranks[source]));
        for (let at = 0; at < run.length; at++) {
          if (ranks[source][at] !== NO_RANK)
            run[at] = source === 0 ? labels[at] : (relabelled.get(labels[at]) ?? labels[at]);
        }
      }
      return run;
    },
  };
}
