import type { Job } from '../../core/job.ts';
import { diagonalOf } from '../../geometry/bounds.ts';
import { type CloudData, readChunkPositions } from '../../geometry/cloud/cloud.ts';
import { add, cross, dot, length, scale, subtract, type Vec3, vectorAt } from '../../geometry/vector.ts';
import { Blocks } from './blocks.ts';
import { PatchFitter } from './patches/chunk-patches.ts';
import { FitPlanner } from './patches/fit-plan.ts';
import { PATCH, PATCH_CORNERS, PATCH_WORDS } from './patches/patch.ts';
import { TOLERANCES } from './surface/depth-grids.ts';

/** Boxes are padded by this fraction of their chunk's size, since a flat chunk has no height and a click is not exact. */
const BOX_PADDING = 0.01;

/** Whether each eye sees a place on the cloud. Only the chunks that a line passes through are read. */
export async function clearLines(job: Job, cloud: CloudData, at: Vec3, eyes: Vec3[]): Promise<boolean[]> {
  const blocks = await Blocks.of(job.store, cloud);
  const fitter = new PatchFitter(job.store, cloud.positions.blob);
  const planner = new FitPlanner(cloud, blocks);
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

  const fitted = new Map<number, Float32Array>();
  let own: OwnSurface = { gap: Infinity, normal: [0, 0, 0], point: at, thickness: 0 };
  for (const { index } of crossed.filter(({ holdsPlace }) => holdsPlace)) {
    const chunk = cloud.chunks[index];
    const { patches, patchOf } = await fitter.fit(planner.planFor(index));
    fitted.set(index, patches);
    const [point, gap] = nearestPoint(await readChunkPositions(job.store, cloud, chunk), subtract(at, chunk.origin));
    if (gap >= own.gap) continue;
    const patch = patches.subarray(PATCH_WORDS * patchOf[point]);
    const centre = add(chunk.origin, vectorAt(patch.subarray(PATCH.centre), 0));
    own = { gap, normal: vectorAt(patch, 0), point: centre, thickness: patch[PATCH.thickness] };
  }

  const starts = eyes.map((eye) => liftedTowards(eye, at, own));
  const isClear = eyes.map(() => true);
  for (const [done, { index, lines }] of crossed.entries()) {
    await job.advance('Tracing', done / crossed.length);
    const open = lines.filter((line) => isClear[line]);
    if (open.length === 0) continue;
    const patches = fitted.get(index) ?? (await fitter.fit(planner.planFor(index))).patches;
    const { origin } = cloud.chunks[index];
    for (const line of open)
      isClear[line] = !isBlocked(patches, subtract(starts[line], origin), subtract(eyes[line], starts[line]));
  }
  return isClear;
}

/** The patch of the point nearest to the place. */
interface OwnSurface {
  gap: number;
  normal: Vec3;
  point: Vec3;
  thickness: number;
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
function liftedTowards(eye: Vec3, at: Vec3, { normal, point, thickness }: OwnSurface): Vec3 {
  const side = scale(normal, Math.sign(dot(normal, subtract(eye, point))));
  return add(at, scale(side, Math.max(0, 2 * thickness - dot(side, subtract(at, point)))));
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

function isBlocked(patches: Float32Array, from: Vec3, step: Vec3): boolean {
  const span = length(step);
  for (let at = 0; at < patches.length; at += PATCH_WORDS) {
    const normal: Vec3 = [patches[at], patches[at + 1], patches[at + 2]];
    const height = patches[at + PATCH.offset] - dot(normal, from);
    const fraction = height / dot(normal, step);
    const thickness = patches[at + PATCH.thickness];
    if (
      !(fraction > 0 && fraction < 1) ||
      (Math.abs(height) <= thickness && fraction * span <= TOLERANCES.MAX_SLANT * thickness)
    )
      continue;
    const hit = add(from, scale(step, fraction));
    const corners = patches.subarray(at + PATCH.corners, at + PATCH_WORDS);
    let isInside = true;
    for (let corner = 0; corner < PATCH_CORNERS && isInside; corner++) {
      const start = vectorAt(corners, corner);
      const side = subtract(vectorAt(corners, (corner + 1) % PATCH_CORNERS), start);
      isInside = dot(normal, cross(side, subtract(hit, start))) >= 0;
    }
    if (isInside) return true;
  }
  return false;
}
