import { unusedName } from '../../geometry/attribute.ts';
import { type Camera, type CameraData, rotationLookingAt } from '../../geometry/camera.ts';
import { add, dot, length, normalize, scale, subtract, type Vec3 } from '../../geometry/vector.ts';
import { evenBearings } from '../camera-path/spread.ts';
import { directionOf } from '../camera-path/stage.ts';
import type { ComputeContext } from '../context.ts';
import { type ChunkAnswers, findVisibility } from '../visibility/visibility.ts';
import type { CoverageScene } from './scene.ts';

const CANDIDATES = 128;
const MAX_ELEVATION = (85 * Math.PI) / 180;
/** The choice goes by at most this many of the samples. */
const MAX_JUDGED = 200_000;
/** A photo that adds less than this fraction of the surface is not worth taking. */
const LEAST_GAIN = 1e-4;

export interface CoverageGoal {
  /** The fraction of the samples to be seen. */
  fraction: number;
  /** What the cameras look at. */
  centre: Vec3;
  floor?: number;
}

/**
 * Further cameras for the samples that have no views, by greedy set cover (Chvátal) among places all round the object.
 * The samples are the scene's first points. It costs one visibility pass over the candidates.
 */
export async function addedCameras(
  context: ComputeContext,
  { cloud, occluder }: CoverageScene,
  set: CameraData,
  views: Uint16Array,
  goal: CoverageGoal,
): Promise<Camera[]> {
  const candidates = candidatesAbout(set, goal, context);
  const stride = Math.ceil(views.length / MAX_JUDGED);
  const isSeen = Uint8Array.from(
    views.filter((_, sample) => sample % stride === 0),
    (count) => Number(count > 0),
  );
  let lacking = Math.ceil(goal.fraction * isSeen.length) - isSeen.filter(Boolean).length;
  if (lacking <= 0 || candidates.length === 0) return [];

  let gains = candidates.map((): number[] => []);
  const see = async ({ chunk, visibilities }: ChunkAnswers): Promise<void> => {
    const samples = new Uint32Array(chunk.count);
    await context.job.store.read(cloud.sourceIndices.blob, 4 * chunk.first, samples);
    for (const [point, sample] of samples.entries()) {
      if (sample % stride !== 0 || views[sample] !== 0) continue;
      for (const { cameraView, mask } of visibilities)
        if ((mask[point >> 5] >>> point) & 1) gains[cameraView.index].push(sample / stride);
    }
  };
  await findVisibility(context, cloud, { kind: 'cameras', lenses: set.lenses, cameras: candidates }, [{ see }], {
    occluder,
  });

  const added: Camera[] = [];
  while (lacking > 0) {
    const best = gains.reduce((most, gain, index) => (gain.length > gains[most].length ? index : most), 0);
    if (gains[best].length <= LEAST_GAIN * isSeen.length) break;
    added.push({ ...candidates[best], name: unusedName(`added_${added.length + 1}`, set.cameras) });
    for (const sample of gains[best]) isSeen[sample] = 1;
    lacking -= gains[best].length;
    gains = gains.map((gain) => gain.filter((sample) => !isSeen[sample]));
  }
  return added;
}

/** Each has the lens and the distance of the camera that looks from most nearly its direction, so the object fills as much. */
function candidatesAbout(
  { cameras }: CameraData,
  { centre, floor = -Infinity }: CoverageGoal,
  { up }: ComputeContext,
): Camera[] {
  if (cameras.length === 0) return [];
  const upwards = directionOf({ azimuth: 0, elevation: Math.PI / 2 }, up);
  const offsets = cameras.map((camera) => subtract(camera.centre, centre));
  return evenBearings(CANDIDATES, -MAX_ELEVATION, MAX_ELEVATION).flatMap((bearing) => {
    const direction = directionOf(bearing, up);
    const cosines = offsets.map((offset) => dot(normalize(offset), direction) || -1);
    const like = cosines.indexOf(Math.max(...cosines));
    const eye = add(centre, scale(direction, length(offsets[like])));
    const isUsable = eye[up === 'z' ? 2 : 1] >= floor && length(offsets[like]) > 0;
    return isUsable ? [{ ...cameras[like], centre: eye, rotation: rotationLookingAt(eye, centre, upwards) }] : [];
  });
}
