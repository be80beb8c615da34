// Slicers save their modifiers, support blockers and negative volumes as meshes, and say so only in their own settings.
import type { Package } from './package.ts';

const PRUSA_SETTINGS = 'Metadata/Slic3r_PE_model.config';
const BAMBU_SETTINGS = 'Metadata/model_settings.config';

/** The volumes that are not printed, by the id of the root model's object that holds them. */
export interface HelperVolumes {
  /** PrusaSlicer's are runs of the object's triangles. */
  runs: Map<number, [first: number, last: number][]>;
  /** Bambu Studio's and OrcaSlicer's are the objects of its components. */
  components: Map<number, number[]>;
}

export async function helperVolumesOf(archive: Package): Promise<HelperVolumes> {
  const helpers: HelperVolumes = { runs: new Map(), components: new Map() };
  for (const part of [PRUSA_SETTINGS, BAMBU_SETTINGS].filter((name) => archive.has(name))) {
    let runs: [number, number][] = [];
    let components: number[] = [];
    let volume: [number, number] | undefined;
    await archive.scan(part, (tag) => {
      const id = Number(tag.attribute('id'));
      if (tag.name === 'object') {
        [runs, components] = [helpers.runs.get(id) ?? [], helpers.components.get(id) ?? []];
        helpers.runs.set(id, runs);
        helpers.components.set(id, components);
      } else if (tag.name === 'part' && (tag.attribute('subtype') ?? 'normal_part') !== 'normal_part') {
        components.push(id);
      } else if (tag.name === 'volume') {
        volume = [Number(tag.attribute('firstid')), Number(tag.attribute('lastid'))];
      } else if (volume && tag.attribute('key') === 'volume_type' && tag.attribute('value') !== 'ModelPart') {
        runs.push(volume);
      }
    });
  }
  return helpers;
}
