import { aboutFile, describeError, InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { putBlob } from '../../core/store.ts';
import { quoted } from '../../core/wording.ts';
import type { FileSystem } from '../../formats/io/files.ts';
import { PhotoFolder } from '../../formats/photos/find-photos.ts';
import { orientationFor, turnedUpright } from '../../formats/photos/orientation.ts';
import { readPhoto, readPhotoHeader, type ThermalRequest } from '../../formats/photos/read-photo.ts';
import { reduced } from '../../formats/photos/reduce.ts';
import type { DecodedPhoto, FoundPhoto, PhotoPreview, PreviewRequest } from './tasks.ts';

export async function previewPhoto(
  job: Job,
  files: FileSystem,
  folder: string,
  request: PreviewRequest,
): Promise<PhotoPreview> {
  const path = await aboutFile(folder, async () => {
    const { name, names = [name] } = request;
    const found = (await PhotoFolder.open(files, folder)).match(names)[names.indexOf(name)];
    if (found === 'missing') throw new InputError(`it has no photo named ${quoted(name)}`);
    if (found === 'unclear') throw new InputError(`the name ${quoted(name)} fits several photos or several cameras`);
    return found.path;
  });
  const { header, raster } = await aboutFile(path, () => readPhoto(files, path));
  const upright = turnedUpright(raster, orientationFor(header, request, 'auto') ?? 1);
  const { width, height, data } = reduced(header, upright, request.maxSide);
  return { width, height, pixels: await putBlob(job.store, data) };
}

export async function inspectPhotos(
  job: Job,
  files: FileSystem,
  folder: string,
  { names, thermal }: { names: string[]; thermal?: ThermalRequest },
): Promise<FoundPhoto[]> {
  const photos = await aboutFile(folder, () => PhotoFolder.open(files, folder));
  const found: FoundPhoto[] = [];
  for (const match of photos.match(names)) {
    await job.advance('Finding photos', found.length / names.length);
    found.push(
      typeof match === 'string'
        ? match
        : await readPhotoHeader(files, match.path, thermal).then(
            (header) => ({ ...match, header }),
            (error) => ({ ...match, problem: describeError(error) }),
          ),
    );
  }
  return found;
}

export async function storePhoto(
  job: Job,
  files: FileSystem,
  path: string,
  { orientation, thermal }: { orientation: number; thermal?: ThermalRequest },
): Promise<DecodedPhoto> {
  const photo = await readPhoto(files, path, thermal).catch((error) => ({ problem: describeError(error) }));
  if ('problem' in photo) return photo;
  const { samples, ...layout } = turnedUpright(photo.raster, orientation);
  return { ...layout, samples: await putBlob(job.store, samples) };
}
