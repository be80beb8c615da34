import { FileError, InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { quoted } from '../../core/wording.ts';
import { type Camera, type CameraFrame, isRotation, type Rotation } from '../../geometry/camera.ts';
import { unitsOfLength } from '../../geometry/frame.ts';
import type { Lens } from '../../geometry/lens.ts';
import type { Vec3 } from '../../geometry/vector.ts';
import { lengthUnitOfWkt } from '../../geometry/wkt.ts';
import { checkCameraCount, faultOfLens, finiteNumber } from '../cameras/checks.ts';
import { folderOf, pathsIn, readCompanion } from '../cameras/project-files.ts';
import type { Place, Reading } from '../format.ts';
import { type ByteSource, cutShort } from '../io/files.ts';
import { fileNameOf } from '../io/paths.ts';
import { LineScanner } from '../text/line-scanner.ts';

/** An image's first line: its name, which may have spaces, its width and its height. */
const IMAGE_LINE = /^(.*\S)\s+(\d+)\s+(\d+)$/;

export async function readPix4d(job: Job, source: ByteSource, place: Place): Promise<Reading> {
  const scanner = new LineScanner(source);
  const cameras: Camera[] = [];
  const lenses = new Map<string, { index: number; lens: Lens }>();
  while (await scanner.advanceLine()) {
    await job.advance('Reading', scanner.fraction);
    if (!scanner.hasMore()) continue;
    const line = scanner.rest();
    const [, name, width, height] = IMAGE_LINE.exec(line) ?? [];
    if (name === undefined) {
      if (cameras.length > 0) throw scanner.unexpected(`${quoted(line)} is not an image's name, width and height`);
      if (/fisheye|polynomial|affine/i.test(line)) {
        throw new InputError('the lens model "fisheye" of Pix4D is not supported; its perspective model is');
      }
      continue;
    }
    const { lens, centre, rotation } = await parseImage(scanner, name, Number(width), Number(height));
    const key = JSON.stringify(lens);
    const known = lenses.get(key) ?? { index: lenses.size, lens };
    lenses.set(key, known);
    checkCameraCount(cameras.push({ name, lens: known.index, centre, rotation }));
  }
  if (cameras.length === 0) {
    throw new InputError("the file lists no images; Pix4D's cameras are in its calibrated_camera_parameters.txt");
  }
  const frame = await frameBeside(job, place);
  return {
    data: { kind: 'cameras', lenses: [...lenses.values()].map(({ lens }) => lens), cameras, frame },
    units: unitsOfLength(lengthUnitOfWkt(frame.system ?? '')),
  };
}

async function parseImage(
  scanner: LineScanner,
  name: string,
  width: number,
  height: number,
): Promise<{ lens: Lens; centre: Vec3; rotation: Rotation }> {
  const row = async (count = 3): Promise<Vec3> => {
    do {
      if (!(await scanner.advanceLine())) throw cutShort(`it ends inside the entry of ${quoted(name)}`);
    } while (!scanner.hasMore());
    const values = Array.from({ length: count }, () => finiteNumber(scanner));
    if (scanner.hasMore()) throw scanner.error(`the line should have ${count} values, but it has more`);
    return values as Vec3;
  };
  const [[fx, skew, cx], [, fy, cy]] = [await row(), await row(), await row()];
  const [radial, [p1, p2]] = [await row(), await row(2)];
  const lens: Lens = { width, height, fx, fy, cx, cy, radial, rational: [0, 0, 0], tangential: [p1, p2] };
  if (skew !== 0) lens.skew = skew;
  const fault = faultOfLens(lens);
  if (fault) throw scanner.error(fault);
  const centre = await row();
  const rotation: Rotation = [await row(), await row(), await row()];
  if (!isRotation(rotation)) throw scanner.unexpected(`the matrix R of ${quoted(name)} is not a rotation`);
  return { lens, centre, rotation };
}

/** From `<project>_offset.xyz` and `<project>_wkt.prj`. */
async function frameBeside(job: Job, { files, path }: Place): Promise<CameraFrame> {
  const project = /^(.*)calibrated_camera_parameters/i.exec(fileNameOf(path))?.[1];
  const companion = async (ending: string): Promise<string | undefined> => {
    const paths = await pathsIn(files, folderOf(path), new RegExp(`${ending}$`, 'i'));
    // A camera file that was renamed no longer says which project is its own.
    if (project === undefined) return paths.length === 1 ? paths[0] : undefined;
    return paths.find((one) => fileNameOf(one).toLowerCase() === (project + ending).toLowerCase());
  };
  const [offsetPath, systemPath] = [await companion('offset.xyz'), await companion('wkt.prj')];
  const frame: CameraFrame = systemPath ? { system: await readCompanion(job, files, systemPath) } : {};
  if (!offsetPath) {
    job.warn(`there is no ${project ?? ''}offset.xyz beside the cameras, so they stay in Pix4D's local coordinates`);
    return frame;
  }
  const offset = (await readCompanion(job, files, offsetPath))
    .split(/\s+/)
    .map((word) => Number(word.replace(',', '.')));
  if (offset.length !== 3 || !offset.every(Number.isFinite)) throw new FileError(offsetPath, 'it must hold 3 numbers');
  return { ...frame, offset: offset as Vec3 };
}
