import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { counted, grouped, quoted } from '../../core/wording.ts';
import {
  type Camera,
  type CameraData,
  poseOfTranslation,
  type Rotation,
  rotationOfQuaternion,
} from '../../geometry/camera.ts';
import type { Lens } from '../../geometry/lens.ts';
import { length, scale, type Vec3 } from '../../geometry/vector.ts';
import { checkCameraCount, withSupportedLenses } from '../cameras/checks.ts';
import { wantsPoints } from '../cameras/project-files.ts';
import { SparseWriter } from '../cameras/sparse-writer.ts';
import { buildTiePointCloud, type TiePoints } from '../cameras/tie-points.ts';
import type { Place, Reading } from '../format.ts';
import type { ByteSource } from '../io/files.ts';
import { lensOfCamera, unsupportedProjection } from './lenses.ts';
import { odmFrameOf } from './odm-frame.ts';
import { notOpenSfm, readSections } from './sections.ts';

type Fields = Record<string, unknown>;

/** One partial reconstruction: photos that could be matched to each other, but to no other part's. */
interface Part {
  index: number;
  cameras: Map<string, unknown>;
  shots: Map<string, unknown>;
  reference_lla: Map<string, unknown>;
  hasPoints: boolean;
}

const MAPS = ['cameras', 'shots', 'reference_lla'] as const;

export async function readOpenSfm(job: Job, source: ByteSource, place: Place): Promise<Reading> {
  const all = await readParts(job, source);
  const origin = originOf(all[0]);
  // Only GPS puts separate parts in the same coordinates.
  const parts = all.filter((part) => part === all[0] || (origin && String(originOf(part)) === String(origin)));
  if (parts.length > 1) job.warn(`joined ${counted(parts.length, 'part')} of the reconstruction, placed by their GPS`);
  if (parts.length < all.length) {
    const left = all.filter((part) => !parts.includes(part)).reduce((sum, { shots }) => sum + shots.size, 0);
    job.warn(`left out ${counted(left, 'camera')} in further parts of the reconstruction, with unrelated coordinates`);
  }
  const units = origin ? 'm' : 'unknown';
  if (wantsPoints(place)) return { data: await buildTiePointCloud(job, pointsOf(job, source, parts)), units };

  leaveOutUnsupported(job, parts);
  const lenses: Lens[] = [];
  const cameras = parts.flatMap((part) => camerasOf(part, lenses)).sort((a, b) => (a.name < b.name ? -1 : 1));
  checkCameraCount(cameras.length);
  const frame = { ...(origin && { topocentricOrigin: origin }), ...(await odmFrameOf(job, place, origin)) };
  const data: CameraData = { kind: 'cameras', lenses, cameras, ...(Object.keys(frame).length > 0 && { frame }) };
  if (!parts.some(({ hasPoints }) => hasPoints)) return { data, units };
  if (!place.posesOnly) {
    const sparse = await SparseWriter.create(job.store);
    await sparse.addPoints(pointsOf(job, source, parts));
    data.sparseModels = [sparse.finish()];
  }
  return { data, units, alsoHolds: 'cloud' };
}

async function readParts(job: Job, source: ByteSource): Promise<Part[]> {
  const parts = new Map<number, Part>();
  const mapOf = (section: string): (typeof MAPS)[number] | undefined => MAPS.find((name) => name === section);
  for await (const { part: index, section, members } of readSections(job, source, (name) => !!mapOf(name))) {
    const part = parts.get(index) ?? {
      index,
      cameras: new Map(),
      shots: new Map(),
      reference_lla: new Map(),
      hasPoints: false,
    };
    parts.set(index, part);
    part.hasPoints ||= section === 'points';
    const map = mapOf(section);
    if (map) for (const [key, value] of members) part[map].set(key, value);
    checkCameraCount(part.shots.size);
  }
  if (![...parts.values()].some(({ cameras }) => cameras.size > 0)) throw notOpenSfm();
  const posed = [...parts.values()].filter(({ shots }) => shots.size > 0);
  if (posed.length === 0) throw new InputError('the reconstruction has no shots');
  return posed;
}

function leaveOutUnsupported(job: Job, parts: Part[]): void {
  const all = parts.flatMap((part) => [...part.shots].map(([name, shot]) => ({ name, shot: shot as Fields, part })));
  const kept = withSupportedLenses(job, all, ({ shot, part }) =>
    unsupportedProjection(part.cameras.get(String(shot?.camera ?? ''))),
  );
  for (const part of parts) part.shots.clear();
  for (const { name, shot, part } of kept) part.shots.set(name, shot);
}

function isVector(value: unknown): value is Vec3 {
  return Array.isArray(value) && value.length === 3 && value.every(Number.isFinite);
}

/** Without GPS, OpenSfM writes zeros. */
function originOf({ reference_lla: reference }: Part): Vec3 | undefined {
  const origin = [reference.get('longitude'), reference.get('latitude'), reference.get('altitude') ?? 0];
  return isVector(origin) && (origin[0] !== 0 || origin[1] !== 0) ? origin : undefined;
}

function rotationOfAngleAxis(turn: Vec3): Rotation {
  const angle = length(turn);
  return rotationOfQuaternion([Math.cos(angle / 2), ...scale(turn, angle > 0 ? Math.sin(angle / 2) / angle : 0)]);
}

/** Adds the lenses that the part's shots use to `lenses`. A rig's shots have their own poses too. */
function camerasOf(part: Part, lenses: Lens[]): Camera[] {
  const indices = new Map<string, number>();
  return [...part.shots].map(([name, shot]) => {
    const { camera, rotation, translation } = (shot ?? {}) as Fields;
    if (!isVector(rotation) || !isVector(translation)) {
      throw new InputError(`the shot ${quoted(name)} needs a rotation and a translation, of 3 numbers each`);
    }
    const id = String(camera ?? '');
    const fields = part.cameras.get(id);
    if (!fields || typeof fields !== 'object') {
      throw new InputError(`the shot ${quoted(name)} uses the camera ${quoted(id)}, which the file does not list`);
    }
    const lens = indices.get(id) ?? lenses.push(lensOfCamera(id, fields as Fields)) - 1;
    indices.set(id, lens);
    return { name, lens, ...poseOfTranslation(rotationOfAngleAxis(rotation), translation) };
  });
}

async function* pointsOf(job: Job, source: ByteSource, parts: Part[]): AsyncGenerator<TiePoints> {
  let uncoloured = 0;
  for await (const { part, members } of readSections(job, source, (section) => section === 'points')) {
    if (!parts.some(({ index }) => index === part)) continue;
    const run: TiePoints = { positions: [], colors: [] };
    for (const [, point] of members) {
      const { coordinates, color } = (point ?? {}) as Fields;
      run.positions.push(...(isVector(coordinates) ? coordinates : [Number.NaN, 0, 0]));
      run.colors.push(...(isVector(color) ? color : [128, 128, 128]));
      if (!isVector(color)) uncoloured++;
    }
    yield run;
  }
  if (uncoloured > 0) job.warn(`${grouped(uncoloured)} of the points have no colour, and are grey`);
}
