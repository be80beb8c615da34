import { FileError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { counted, grouped } from '../../core/wording.ts';
import type { TaskRunner } from '../../formats/io/file-task.ts';
import { orientationFor, type Turning } from '../../formats/photos/orientation.ts';
import type { PhotoHeader } from '../../formats/photos/photo.ts';
import type { ThermalRequest } from '../../formats/photos/read-photo.ts';
import { looksUndistorted } from '../../formats/photos/undistorted.ts';
import type { Camera, CameraData } from '../../geometry/camera.ts';
import type { Report } from '../../geometry/report.ts';
import { findPhotos } from './tasks.ts';

const MAX_WARNED_NAMES = 8;

export interface Photo {
  camera: Camera;
  path: string;
  header: PhotoHeader;
  /** The EXIF turn that brings it on to its calibration's grid. */
  orientation: number;
}

const FAULTS = {
  missing: 'not found',
  unclear: 'whose name fits several files or several cameras',
  wrongSize: 'not the calibrated size, nor evenly scaled from it',
  undistorted:
    'of a size that suggests undistorted copies, which need the pinhole cameras written with them (if they are only scaled, allow any scale)',
  unreadable: 'unreadable',
  otherBands: 'with other bands than the rest',
};
type Fault = keyof typeof FAULTS;

/** The photos that are not used, and why. */
export class LeftOut {
  private readonly photos: { fault: Fault; name: string; detail?: string }[] = [];

  add(fault: Fault, name: string, detail?: string): void {
    this.photos.push({ fault, name, detail });
  }

  get report(): Report {
    return Object.fromEntries(Object.keys(FAULTS).map((fault) => [fault, this.having(fault).map(({ name }) => name)]));
  }

  get messages(): string[] {
    return Object.entries(FAULTS).flatMap(([fault, words]) => {
      const photos = this.having(fault);
      const names = photos
        .slice(0, MAX_WARNED_NAMES)
        .map(({ name, detail }) => (detail ? `${name} (${detail})` : name));
      const more = photos.length > names.length ? ` and ${grouped(photos.length - names.length)} more` : '';
      return photos.length > 0 ? [`${counted(photos.length, 'photo')} ${words}: ${names.join(', ')}${more}`] : [];
    });
  }

  noneUsable(folder: string): FileError {
    return new FileError(folder, ['no photo can be used', ...this.messages].join('; '));
  }

  warn(job: Job): void {
    for (const message of this.messages) job.warn(`left out ${message}`);
  }

  private having(fault: string): typeof this.photos {
    return this.photos.filter((photo) => photo.fault === fault);
  }
}

/** Grey and colour pictures go together. Measurements go only with others of as many bands. */
function kindOf({ header }: Photo, asFields: boolean): number {
  return header.isPicture && !asFields ? 0 : header.bands;
}

export interface Matching {
  turning: Turning;
  asFields: boolean;
  /** Whether a photo of an odd size is taken on trust to be a scaled copy. */
  anyScale: boolean;
  /** How many fields were named. */
  fieldCount: number;
  thermal: ThermalRequest | undefined;
}

/** Writers of four bands often mark the last as opacity unasked, so a name for it makes it a band. */
function withNamedBands(header: PhotoHeader, fieldCount: number): PhotoHeader {
  const isNamed = header.hasAlphaBand && fieldCount === header.bands + 1;
  return isNamed ? { ...header, bands: fieldCount, isPicture: false, hasAlphaBand: false } : header;
}

/** The usable photos of a camera set, in its order. There is at least one. */
export async function matchPhotos(
  runTask: TaskRunner,
  folder: string,
  { cameras, lenses }: CameraData,
  { turning, asFields, anyScale, fieldCount, thermal }: Matching,
  leftOut: LeftOut,
): Promise<Photo[]> {
  const found = await runTask(findPhotos, folder, { names: cameras.map(({ name }) => name), thermal });
  const photos: Photo[] = [];
  for (const [index, camera] of cameras.entries()) {
    const [photo, lens] = [found[index], lenses[camera.lens]];
    if (typeof photo === 'string') {
      leftOut.add(photo, camera.name);
    } else if ('problem' in photo) {
      leftOut.add('unreadable', camera.name, photo.problem);
    } else {
      const { width, height } = photo.header;
      const orientation = orientationFor(photo.header, lens, turning);
      const sizes = `${width} x ${height}, not ${lens.width} x ${lens.height}`;
      if (!orientation) leftOut.add('wrongSize', camera.name, sizes);
      else if (!anyScale && !photo.header.conditions && looksUndistorted(Math.max(width, height), lens))
        leftOut.add('undistorted', camera.name, sizes);
      else photos.push({ camera, path: photo.path, header: withNamedBands(photo.header, fieldCount), orientation });
    }
  }
  if (photos.length === 0) throw leftOut.noneUsable(folder);

  const counts = new Map<number, number>();
  for (const photo of photos) counts.set(kindOf(photo, asFields), (counts.get(kindOf(photo, asFields)) ?? 0) + 1);
  const [[commonest]] = [...counts].sort((a, b) => b[1] - a[1]);
  for (const photo of photos) if (kindOf(photo, asFields) !== commonest) leftOut.add('otherBands', photo.camera.name);
  return photos.filter((photo) => kindOf(photo, asFields) === commonest);
}
