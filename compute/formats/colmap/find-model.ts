import { InputError } from '../../core/errors.ts';
import type { FileSystem } from '../io/files.ts';
import { besidePath, fileNameOf, insidePath } from '../io/paths.ts';

/** The paths of the two files that define a model's cameras. */
export interface ColmapModel {
  cameras: string;
  images: string;
}

const MODEL_FILE = /^(cameras|images|points3D|rigs|frames)\.(txt|bin)$|^project\.ini$/i;
/** Where COLMAP puts its first model, from the workspace down. */
const MODEL_FOLDERS = ['sparse', '0'];

/** The model that a folder holds or a file belongs to. Undefined for a file that is not part of one. */
export async function findColmapModel(files: FileSystem, path: string): Promise<ColmapModel | undefined> {
  const names = await files.list(path);
  if (names) return modelIn(files, path, names);
  if (!MODEL_FILE.test(fileNameOf(path))) return undefined;
  (await files.open(path)).close();
  const folder = besidePath(path, '') || '.';
  return modelIn(files, folder, (await files.list(folder)) ?? []);
}

async function modelIn(files: FileSystem, folder: string, names: string[]): Promise<ColmapModel | undefined> {
  const find = (wanted: string): string | undefined => names.find((name) => name.toLowerCase() === wanted);
  const [cameras, images] = [find('cameras.txt'), find('images.txt')];
  if (cameras && images) return { cameras: insidePath(folder, cameras), images: insidePath(folder, images) };
  if (find('cameras.bin') || find('images.bin')) {
    throw new InputError(
      'binary COLMAP models are not supported; convert it with "colmap model_converter --output_type TXT"',
    );
  }
  if (cameras || images) throw new InputError(`the COLMAP model has no ${cameras ? 'images.txt' : 'cameras.txt'}`);
  for (const name of MODEL_FOLDERS) {
    const inner = await files.list(insidePath(folder, name));
    if (inner) return modelIn(files, insidePath(folder, name), inner);
  }
  return undefined;
}
