import type { StoreReader } from '../../../core/store.ts';
import { boundsOfPoints } from '../../../geometry/bounds.ts';
import { CHUNK_POINTS } from '../../../geometry/cloud/cloud.ts';
import { FaceFinder, MAX_FACE_POINTS, NO_FACE } from './faces.ts';
import type { FitPlan, Loan } from './fit-plan.ts';
import { grainOf } from './grain.ts';
import { Outliner } from './outline.ts';
import { type ChunkPatches, PATCH, PATCH_WORDS } from './patch.ts';
import { PointTree } from './point-tree.ts';

/** Bounds the memory where chunks overlap, as those of joined scans can. */
const MAX_FITTED_POINTS = 4 * CHUNK_POINTS;

/** Fits patches to a cloud, one chunk at a time and in any order. */
export class PatchFitter {
  private room = new Float32Array(0);

  constructor(
    private readonly store: StoreReader,
    /** The blob of the cloud's positions. */
    private readonly positions: string,
  ) {}

  async fit(plan: FitPlan): Promise<ChunkPatches> {
    const points = await this.readWithHalo(plan);
    const tree = new PointTree(points, boundsOfPoints(points), MAX_FACE_POINTS);
    const { spacing, noise } = grainOf(tree);
    const finder = new FaceFinder(tree, { spacing: Math.min(spacing, plan.maxSpacing ?? Infinity), noise });
    return patchesOf(tree, finder, plan.count);
  }

  /** The chunk's points, then those of other chunks that are near it. */
  private async readWithHalo({ first, count, loans }: FitPlan): Promise<Float32Array> {
    let end = 3 * count;
    await this.readInto(0, first, count);
    for (const loan of loans) {
      if (end > 3 * MAX_FITTED_POINTS) break;
      for (let run = 0; run < loan.runs.length; run += 2) {
        await this.readInto(end, loan.runs[run], loan.runs[run + 1]);
        end = keepInside(this.room, end, loan.runs[run + 1], loan);
      }
    }
    return this.room.subarray(0, end);
  }

  private async readInto(at: number, first: number, count: number): Promise<void> {
    if (this.room.length < at + 3 * count) {
      const larger = new Float32Array(2 * (at + 3 * count));
      larger.set(this.room.subarray(0, at));
      this.room = larger;
    }
    await this.store.read(this.positions, 12 * first, this.room.subarray(at, at + 3 * count));
  }
}

/** Keeps, of `count` points from word `start` on, those inside the loan's bounds, and shifts them. Returns their end. */
function keepInside(points: Float32Array, start: number, count: number, { min, max, shift }: Loan): number {
  const [[minX, minY, minZ], [maxX, maxY, maxZ], [dx, dy, dz]] = [min, max, shift];
  let end = start;
  for (let at = start; at < start + 3 * count; at += 3) {
    const x = points[at];
    const y = points[at + 1];
    const z = points[at + 2];
    if (x < minX || x > maxX || y < minY || y > maxY || z < minZ || z > maxZ) continue;
    points[end++] = x + dx;
    points[end++] = y + dy;
    points[end++] = z + dz;
  }
  return end;
}

/** A patch for each face that holds one of the chunk's own points, and for each of those that is on no face. */
function patchesOf(tree: PointTree, finder: FaceFinder, ownCount: number): ChunkPatches {
  const { order, points } = tree;
  const { faces, faceOf } = finder;
  const patchOf = new Uint16Array(ownCount);
  const patchOfFace = new Int32Array(faces.length).fill(-1);
  const firstPoints: number[] = [];
  for (let point = 0; point < order.length; point++) {
    if (order[point] >= ownCount) continue;
    const face = faceOf[point];
    if (face !== NO_FACE && patchOfFace[face] < 0) patchOfFace[face] = firstPoints.push(point) - 1;
    patchOf[order[point]] = face === NO_FACE ? firstPoints.push(point) - 1 : patchOfFace[face];
  }
  // A point on a crease has no one plane. All such share a last patch, which has no normal and is not drawn.
  const patches = new Float32Array(PATCH_WORDS * (firstPoints.length + 1));
  const outliner = new Outliner(tree, finder);
  for (const [patch, point] of firstPoints.entries()) {
    const at = PATCH_WORDS * patch;
    if (faceOf[point] !== NO_FACE) {
      outliner.write(faces[faceOf[point]], patches, at);
      for (const onCrease of outliner.pointsOnCreases(faceOf[point]))
        if (order[onCrease] < ownCount && firstPoints.length < ownCount) patchOf[order[onCrease]] = firstPoints.length;
      continue;
    }
    for (let axis = 0; axis < 3; axis++) {
      patches[at + PATCH.centre + axis] = points[3 * point + axis];
      for (let word = PATCH.corners + axis; word < PATCH_WORDS; word += 3)
        patches[at + word] = points[3 * point + axis];
    }
  }
  return { patches, patchOf };
}
