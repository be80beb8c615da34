import type { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import {
  type Camera,
  type Pose,
  poseOfTranslation,
  type Quaternion,
  rotationOfQuaternion,
} from '../../geometry/camera.ts';
import type { Lens } from '../../geometry/lens.ts';
import { NO_POINT } from '../../geometry/sparse-model.ts';
import { vec3 } from '../../geometry/vector.ts';
import { faultOfLens, unsupportedLens } from '../cameras/checks.ts';
import type { SparseWriter } from '../cameras/sparse-writer.ts';
import type { TiePoints } from '../cameras/tie-points.ts';
import type { ByteSource } from '../io/files.ts';
import { LENS_MODELS, lensOfParameters, OTHER_MODELS } from './lens-models.ts';

/** One record's values, in order. Text and binary files have the same fields, and differ only in how they spell them. */
export interface Fields {
  uint8(): number;
  uint32(): number;
  uint64(): number;
  /** A finite number. */
  float(): number;
  model(): string;
  /** Reads a sensor's type, and says whether it is a camera. */
  isCamera(): boolean;
  error(cause: string): InputError;
}

/** An image, whose `lens` is still COLMAP's camera id. */
export interface ColmapImage extends Camera {
  id: number;
  /** How many were stored. */
  keypoints: number;
}

/** By COLMAP's camera id. An unsupported model has the message that says so. */
export type Lenses = Map<number, Lens | string>;

/** How one form of the files, text or binary, is read. */
export interface Form {
  /** Calls `use` on each record of cameras, rigs or frames. */
  forEach(source: ByteSource, use: (fields: Fields) => void): Promise<void>;
  /** Keypoints are passed over unless there is a `sparse` to store them and the image's lens is supported. */
  images(job: Job, source: ByteSource, lenses: Lenses, sparse?: SparseWriter): Promise<ColmapImage[]>;
  points(job: Job, source: ByteSource, withTracks?: boolean): AsyncGenerator<TiePoints>;
  hasPoints(source: ByteSource): Promise<boolean>;
}

export function parsePose(fields: Fields): Pose {
  const rotation = rotationOfQuaternion(Array.from({ length: 4 }, () => fields.float()) as Quaternion);
  const translation = vec3(() => fields.float());
  if (!rotation.flat().every(Number.isFinite)) throw fields.error('the quaternion is not a rotation');
  return poseOfTranslation(rotation, translation);
}

/** A keypoint with no point has -1, or the same bits as an unsigned number. */
export function pointIdOf(value: number): number {
  return value >= 0 && Number.isSafeInteger(value) ? value : NO_POINT;
}

/** Returns its id and the name of its model. */
export function parseLens(fields: Fields, into: Lenses): { id: number; model: string } {
  const [id, model] = [fields.uint32(), fields.model()];
  const names = LENS_MODELS.get(model.toUpperCase());
  if (!names) {
    const cause = unsupportedLens(model, LENS_MODELS.keys());
    const count = OTHER_MODELS.get(model.toUpperCase());
    if (count === undefined || into.has(id)) throw fields.error(cause);
    for (let side = 0; side < 2; side++) fields.uint64();
    for (let parameter = 0; parameter < count; parameter++) fields.float();
    into.set(id, cause);
    return { id, model };
  }
  const [width, height] = [fields.uint64(), fields.uint64()];
  const named = Object.fromEntries(names.map((name) => [name, fields.float()]));
  const lens = lensOfParameters(width, height, named, model.toUpperCase());
  const fault = into.has(id) ? `camera ${id} is listed twice` : faultOfLens(lens);
  if (fault) throw fields.error(fault);
  into.set(id, lens);
  return { id, model: model.toUpperCase() };
}

/** An image's fields up to its name. */
export function parseImage(fields: Fields, lenses: Lenses): Omit<ColmapImage, 'name' | 'keypoints'> {
  const [id, pose, lens] = [fields.uint32(), parsePose(fields), fields.uint32()];
  if (!lenses.has(lens)) throw fields.error(`the image uses camera ${lens}, which the model does not list`);
  return { id, lens, ...pose };
}
