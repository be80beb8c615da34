// A coordinate system in a file beside a model whose format cannot hold one.
import { FileError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import {
  type CoordinateSystem,
  coordinateSystemText,
  parseCoordinateSystem,
} from '../../geometry/coordinate-system.ts';
import { unitsIn, unitsOfSystem } from '../../geometry/frame.ts';
import type { Model } from '../../geometry/layer.ts';
import { readCompanion } from '../cameras/project-files.ts';
import type { FileSystem, Outputs } from '../io/files.ts';
import { besidePath, extensionOf, fileNameOf, insidePath, stemOf } from '../io/paths.ts';

/** Keeps a model from taking the system of a namesake in another format. */
const NO_SYSTEM = 'LOCAL_CS["none"]';

/**
 * `site.obj` gets `site.prj`, as mapping programs expect. If that belongs to another model, such as `site.csv`, it
 * gets `site.obj.prj`. With no system, any that the file had before is removed.
 */
export async function writePrj(
  outputs: Outputs,
  path: string,
  crs: CoordinateSystem | undefined,
  isModel: (name: string) => boolean,
): Promise<void> {
  const [name, stem] = [fileNameOf(path), stemOf(path)];
  const [usual, own] = [`${stem}.prj`, `${name}.prj`];
  let target = crs && usual;
  await outputs.supersede(path, (names) => {
    const owns = (other: string): boolean =>
      other !== name && stemOf(other) === stem && isModel(other) && !names.has(`${other}.prj`);
    const isTaken = names.has(usual) && [...names].some(owns);
    if (isTaken) target = own;
    return isTaken ? [] : [usual, own].filter((stale) => stale !== target && names.has(stale));
  });
  if (!target) return;
  const text = crs ? coordinateSystemText((await import('./registered.ts')).registered(crs)) : NO_SYSTEM;
  await (await outputs.create(besidePath(path, target))).append(new TextEncoder().encode(`${text}\n`));
}

/** The model in the system of the `.prj` file beside it, if it has none of its own. */
export async function withPrj<Read extends Model>(
  job: Job,
  files: FileSystem,
  path: string,
  model: Read,
): Promise<Read> {
  if (model.crs || (model.data.kind === 'cameras' && model.data.frame)) return model;
  const paths = [`${path}.prj`, ...['prj', 'PRJ'].map((extension) => besidePath(path, `${stemOf(path)}.${extension}`))];
  // A COLMAP model is opened by its folder, or by any of its files.
  if (model.data.kind === 'cameras')
    paths.push(extensionOf(path) ? besidePath(path, 'images.prj') : insidePath(path, 'images.prj'));
  for (const candidate of paths) {
    const text = await readCompanion(job, files, candidate).catch(ignoreMissing);
    if (text === undefined) continue;
    if (text === NO_SYSTEM) return model;
    const stated = parseCoordinateSystem(text);
    const crs = stated && (await import('./registered.ts')).registered(stated);
    const units = unitsIn(crs, model.units === 'unknown' ? undefined : model.units);
    if (crs && [units, 'unknown'].includes(unitsOfSystem(crs)))
      return { ...model, crs, units, ...(model.isUpGuessed && { up: 'z', isUpGuessed: undefined }) };
    job.warn(
      `passed over ${fileNameOf(candidate)}, which ${crs ? `is in ${unitsOfSystem(crs)} where the model is in ${units}` : 'holds no well-known text'}`,
    );
    return model;
  }
  return model;
}

export function ignoreMissing(error: unknown): undefined {
  if (error instanceof FileError) return undefined;
  throw error;
}
