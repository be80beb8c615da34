import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { folderOf } from '../cameras/project-files.ts';
import type { FileSystem } from '../io/files.ts';
import { fileNameOf, insidePath } from '../io/paths.ts';

/** The paths of a model's files, which are all text or all binary. */
export interface ColmapModel {
  isBinary: boolean;
  cameras: string;
  images: string;
  points?: string;
  rigs?: string;
  frames?: string;
}

const MODEL_FILE = /^(cameras|images|points3D|rigs|frames)\.(txt|bin)(\.gz)?$|^project\.ini$/i;
/** Where COLMAP puts its first model, from a project down. */
const MODEL_FOLDERS = ['colmap', 'sparse', '0'];

/** The model that a folder holds or a file belongs to. Undefined for anything else. */
export async function findColmapModel(job: Job, files: FileSystem, path: string): Promise<ColmapModel | undefined> {
  if (await files.list(path)) return modelUnder(job, files, path, MODEL_FOLDERS);
  if (!MODEL_FILE.test(fileNameOf(path))) return undefined;
  (await files.open(path)).close();
  const folder = folderOf(path);
  const chosen = MODEL_FILE.exec(fileNameOf(path))?.[2]?.toLowerCase();
  if (!chosen) return modelUnder(job, files, folder, MODEL_FOLDERS);
  return modelIn(folder, (await files.list(folder)) ?? [], [chosen]);
}

async function modelUnder(
  job: Job,
  files: FileSystem,
  folder: string,
  deeper: string[],
): Promise<ColmapModel | undefined> {
  const names = (await files.list(folder)) ?? [];
  const here = modelIn(folder, names, ['bin', 'txt']);
  if (here) return here;
  for (const [index, name] of deeper.entries()) {
    if (!names.includes(name)) continue;
    const model = await modelUnder(job, files, insidePath(folder, name), deeper.slice(index + 1));
    if (!model) continue;
    if (name === '0' && names.includes('1')) job.warn(`${folder} holds several models; read the one in its folder 0`);
    return model;
  }
  return undefined;
}

function modelIn(folder: string, names: string[], extensions: string[]): ColmapModel | undefined {
  let missing: string | undefined;
  for (const extension of extensions) {
    const [cameras, images, points, rigs, frames] = ['cameras', 'images', 'points3d', 'rigs', 'frames'].map((stem) => {
      const found = names.find((name) => name.toLowerCase().replace(/\.gz$/, '') === `${stem}.${extension}`);
      return found && insidePath(folder, found);
    });
    if (cameras && images) return { isBinary: extension === 'bin', cameras, images, points, rigs, frames };
    if (cameras || images) missing ??= `${cameras ? 'images' : 'cameras'}.${extension}`;
  }
  if (missing) throw new InputError(`the COLMAP model has no ${missing}`);
  return undefined;
}
