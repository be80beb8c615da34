import type { Job } from '../../core/job.ts';
import { diagonalOf } from '../../geometry/bounds.ts';
import { type CloudData, readChunkPositions } from '../../geometry/cloud/cloud.ts';
import { add, dot, length, normalize, scale, subtract, type Vec3, vec3, vectorAt } from '../../geometry/vector.ts';
import { Blocks } from './blocks.ts';
import { ROUNDING } from './surface/tolerances.ts';
import { CloudSurfels } from './surfels/cloud-surfels.ts';
import { SURFEL_SIDES, SURFEL_WORDS } from './surfels/sizes.ts';
import { SURFEL, SurfelWords } from './surfels/surfel.ts';

/** Boxes are padded by this fraction of their chunk's size, since a flat chunk has no height and a click is not exact. */
const BOX_PADDING = 0.01;

/** Whether each eye sees a place on the cloud. Only the chunks that a line passes through are read. */
export async function clearLines(job: Job, cloud: CloudData, at: Vec3, eyes: Vec3[]): Promise<boolean[]> {
  const blocks = await Blocks.of(job.store, cloud);
  const crossed = cloud.chunks
    .map((chunk, index) => {
      const padding = BOX_PADDING * diagonalOf(chunk);
      const passes = (boxes: ArrayLike<number>, box: number, from: Vec3, eye: Vec3): boolean =>
        crossesBox(boxes, box, padding, from, subtract(eye, at));
      const [whole, boxes, local] = [[...chunk.min, ...chunk.max], blocks.boundsOf(index), subtract(at, chunk.origin)];
      const lines = [...eyes.keys()].filter((line) => {
        if (!passes(whole, 0, at, eyes[line])) return false;
        for (let box = 0; box < boxes.length; box += 6) if (passes(boxes, box, local, eyes[line])) return true;
        return false;
      });
      return { index, lines, holdsPlace: passes(whole, 0, at, at) };
    })
    .filter(({ lines }) => lines.length > 0);

  const fitted = await CloudSurfels.of(
    job,
    cloud,
    crossed.map(({ index }) => index),
  );
  let own: OwnSurface = { gap: Infinity, normal: [0, 0, 0], point: at, tolerance: 0 };
  for (const { index } of crossed.filter(({ holdsPlace }) => holdsPlace)) {
    const chunk = cloud.chunks[index];
    const [point, gap] = nearestPoint(await readChunkPositions(job.store, cloud, chunk), subtract(at, chunk.origin));
    if (gap >= own.gap) continue;
    const { surfels, surfelOf } = await fitted.read(index);
    const surfel = surfels.subarray(SURFEL_WORDS * surfelOf[point]);
    const centre = add(chunk.origin, vectorAt(surfel.subarray(SURFEL.centre), 0));
    own = { gap, normal: vectorAt(surfel, 0), point: centre, tolerance: new SurfelWords(surfel).toleranceAt(0) };
  }

  const starts = eyes.map((eye) => liftedTowards(eye, at, own));
  const isClear = eyes.map(() => true);
  for (const [done, { index, lines }] of crossed.entries()) {
    await job.advance('Tracing', done / crossed.length);
    const open = lines.filter((line) => isClear[line]);
    if (open.length === 0) continue;
    const surfels = new SurfelWords((await fitted.read(index)).surfels);
    const { origin } = cloud.chunks[index];
    for (const line of open)
      isClear[line] = !isBlocked(surfels, subtract(starts[line], origin), subtract(eyes[line], starts[line]));
  }
  return isClear;
}

/** The surfel of the point nearest to the place. */
interface OwnSurface {
  gap: number;
  normal: Vec3;
  point: Vec3;
  tolerance: number;
}

function nearestPoint(positions: Float32Array, [x, y, z]: Vec3): [number, number] {
  let [nearest, least] = [0, Infinity];
  for (let at = 0; at < positions.length; at += 3) {
    const squared = (positions[at] - x) ** 2 + (positions[at + 1] - y) ** 2 + (positions[at + 2] - z) ** 2;
    if (squared < least) [nearest, least] = [at / 3, squared];
  }
  return [nearest, Math.sqrt(least)];
}

/** The place, moved out of its own surface on the eye's side. */
function liftedTowards(eye: Vec3, at: Vec3, { normal, point, tolerance }: OwnSurface): Vec3 {
  const toEye = subtract(eye, at);
  const lift = tolerance + ROUNDING * length(toEye);
  if (length(normal) === 0) return add(at, scale(normalize(toEye), lift));
  const side = scale(normal, Math.sign(dot(normal, subtract(eye, point))));
  return add(at, scale(side, Math.max(0, lift - dot(side, subtract(at, point)))));
}

function crossesBox(boxes: ArrayLike<number>, at: number, padding: number, from: Vec3, step: Vec3): boolean {
  let [enter, leave] = [0, 1];
  for (let axis = 0; axis < 3; axis++) {
    const low = (boxes[at + axis] - padding - from[axis]) / step[axis];
    const high = (boxes[at + 3 + axis] + padding - from[axis]) / step[axis];
    enter = Math.max(enter, Math.min(low, high));
    leave = Math.min(leave, Math.max(low, high));
  }
  return enter <= leave;
}

/** A blob counts as its section across the line. */
function isBlocked(surfels: SurfelWords, from: Vec3, step: Vec3): boolean {
  const { floats, bytes } = surfels;
  for (let at = 0; at < floats.length; at += SURFEL_WORDS) {
    const own: Vec3 = [floats[at], floats[at + 1], floats[at + 2]];
    const normal = length(own) > 0 ? own : step;
    const toCentre = vec3((axis) => floats[at + SURFEL.centre + axis] - from[axis]);
    const fraction = dot(normal, toCentre) / dot(normal, step);
    if (!(fraction > 0 && fraction < 1)) continue;
    const [hit, radius] = [subtract(scale(step, fraction), toCentre), surfels.radiusAt(at)];
    let isInside = length(hit) < radius;
    for (let side = 0, byte = 4 * (at + SURFEL.sides); side < SURFEL_SIDES && isInside; side++, byte += 4)
      isInside = dot(hit, [bytes[byte], bytes[byte + 1], bytes[byte + 2]]) <= radius * bytes[byte + 3];
    if (isInside) return true;
  }
  return false;
}
