import { aboutFile, InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { counted, grouped, listed, quoted } from '../../core/wording.ts';
import {
  type Camera,
  type CameraData,
  MAX_CAMERAS,
  type Quaternion,
  rotationOfQuaternion,
  toWorld,
} from '../../geometry/camera.ts';
import { type Lens, MAX_IMAGE_SIDE } from '../../geometry/lens.ts';
import { scale, vec3 } from '../../geometry/vector.ts';
import { cutShort, type FileSystem } from '../io/files.ts';
import { unwrap } from '../io/unwrap.ts';
import { LineScanner } from '../text/line-scanner.ts';
import type { ColmapModel } from './find-model.ts';
import { LENS_MODELS, lensOfParameters } from './lens-models.ts';

export async function readColmap(job: Job, files: FileSystem, model: ColmapModel): Promise<CameraData> {
  const scan = <T>(path: string, parse: (scanner: LineScanner) => Promise<T>): Promise<T> =>
    aboutFile(path, async () => {
      const file = await files.open(path);
      try {
        if (file.size === 0) throw new InputError('the file is empty');
        return await parse(new LineScanner(await unwrap(job, file)));
      } finally {
        file.close();
      }
    });
  const lenses = await scan(model.cameras, parseLenses);
  const lensIndices = new Map([...lenses.keys()].map((id, index) => [id, index]));
  const cameras = await scan(model.images, (scanner) => parseImages(job, scanner, lensIndices));
  return { kind: 'cameras', lenses: [...lenses.values()], cameras };
}

function finiteNumber(scanner: LineScanner): number {
  const value = scanner.number();
  if (!Number.isFinite(value)) throw scanner.error(`${value} is not a usable value`);
  return value;
}

async function parseLenses(scanner: LineScanner): Promise<Map<number, Lens>> {
  const lenses = new Map<number, Lens>();
  while (await scanner.advanceLine()) {
    if (!scanner.hasMore()) continue;
    const [id, model] = [scanner.integer(), scanner.word()];
    const names = LENS_MODELS.get(model.toUpperCase());
    if (!names) {
      throw scanner.error(
        `the lens model ${quoted(model)} is not supported; ${listed([...LENS_MODELS.keys()], 'and')} are`,
      );
    }
    const [width, height] = [scanner.integer(), scanner.integer()];
    const lens = lensOfParameters(
      width,
      height,
      Object.fromEntries(names.map((name) => [name, finiteNumber(scanner)])),
    );
    if (scanner.hasMore()) throw scanner.error(`${model} takes ${names.length} parameters, but the line has more`);
    if (Math.min(width, height) < 1 || Math.max(width, height) > MAX_IMAGE_SIDE) {
      throw scanner.error(
        `an image's sides must be from 1 to ${grouped(MAX_IMAGE_SIDE)} pixels, not ${width} x ${height}`,
      );
    }
    if (lens.fx <= 0 || lens.fy <= 0) throw scanner.error('the focal length must be positive');
    if (lenses.has(id)) throw scanner.error(`camera ${id} is listed twice`);
    lenses.set(id, lens);
  }
  if (lenses.size === 0) throw new InputError('the file lists no cameras');
  return lenses;
}

async function parseImages(job: Job, scanner: LineScanner, lensIndices: Map<number, number>): Promise<Camera[]> {
  const cameras: Camera[] = [];
  let promised = 0;
  let expectsKeypoints = false;
  while (await scanner.advanceLine()) {
    await job.advance('Reading', scanner.fraction);
    if (!scanner.hasMore()) {
      promised = Number(/^#\s*Number of images:\s*(\d+)/.exec(scanner.rest())?.[1] ?? promised);
    } else if (expectsKeypoints && isKeypointLine(scanner.peekRest())) {
      if (scanner.rest().split(/\s+/).length % 3 !== 0)
        throw scanner.unexpected('keypoints must come as x, y and a point id');
      expectsKeypoints = false;
    } else {
      cameras.push(parseImage(scanner, lensIndices));
      if (cameras.length > MAX_CAMERAS)
        throw new InputError(`more than ${grouped(MAX_CAMERAS)} images, which is the limit`);
      expectsKeypoints = true;
    }
  }
  if (cameras.length === 0)
    throw promised > 0 ? cutShort('it ends before its first image') : new InputError('the file lists no images');
  // People delete images by hand and leave the count, so only a last line that is itself cut is an error.
  if (cameras.length < promised) {
    const detail = `its header counts ${counted(promised, 'image')}, but it lists ${grouped(cameras.length)}`;
    if (!scanner.endsInLineBreak) throw cutShort(detail);
    job.warn(detail);
  }
  return cameras;
}

/**
 * Each image's line is followed by one of keypoints, which is empty if it has none, and which editors
 * and scripts drop. An image's line has ten words or more and nearly always letters in its name.
 */
function isKeypointLine(line: string): boolean {
  if (/[^\d\s.,+\-eE]/.test(line)) return false;
  return line.length > 400 || line.split(/\s+/).length !== 10;
}

function parseImage(scanner: LineScanner, lensIndices: Map<number, number>): Camera {
  scanner.integer();
  const quaternion = Array.from({ length: 4 }, () => finiteNumber(scanner)) as Quaternion;
  const translation = vec3(() => finiteNumber(scanner));
  const lensId = scanner.integer();
  const lens = lensIndices.get(lensId);
  if (lens === undefined) throw scanner.error(`the image uses camera ${lensId}, which cameras.txt does not list`);
  const name = scanner.rest();
  if (name === '') throw scanner.error('the image has no name');
  const rotation = rotationOfQuaternion(quaternion);
  if (!rotation.flat().every(Number.isFinite)) throw scanner.error('the quaternion is not a rotation');
  return { name, lens, rotation, centre: scale(toWorld(rotation, translation), -1) };
}
