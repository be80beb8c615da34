import type { StoreReader } from '../../../core/store.ts';
import { boundsOfPoints, unionOf } from '../../../geometry/bounds.ts';
import { type Face, FaceFinder, faceOf, NO_FACE } from './faces.ts';
import type { FitPlan, Loan } from './fit-plan.ts';
import { grainOfTree } from './grain.ts';
import { Outliner } from './outline.ts';
import { type ChunkPatches, PATCH, PATCH_WORDS } from './patch.ts';
import { MAX_POINTS, order, plantTree, points, ROOT, sizeOf } from './point-tree.ts';

/** Patches are listed from the faces of at least each of these counts in turn, so that a device's threads draw like sizes. */
const SIZE_CLASSES = [200, 80, 24, 0];

/** Fits patches to a cloud, one chunk at a time and in any order. */
export class PatchFitter {
  private readonly room = new Float32Array(3 * MAX_POINTS);

  constructor(
    private readonly store: StoreReader,
    /** The blob of the cloud's positions. */
    private readonly positions: string,
  ) {}

  async fit(plan: FitPlan): Promise<ChunkPatches> {
    const given = await this.readWithHalo(plan);
    plantTree(given, unionOf([plan.bounds, boundsOfPoints(given.subarray(3 * plan.count))]));
    const grain = grainOfTree();
    const { faces } = new FaceFinder({ ...grain, spacing: Math.min(grain.spacing, plan.maxSpacing ?? Infinity) });
    return patchesOf(faces, plan.count);
  }

  /** The chunk's points, then those of other chunks that are near it. */
  private async readWithHalo({ first, count, loans }: FitPlan): Promise<Float32Array> {
    const { store, positions, room } = this;
    let end = 3 * count;
    await store.read(positions, 12 * first, room.subarray(0, end));
    for (const loan of loans) {
      for (let at = 0; at < loan.runs.length && end < room.length; at += 2) {
        const run = room.subarray(end, end + 3 * loan.runs[at + 1]);
        await store.read(positions, 12 * loan.runs[at], run);
        end += keepInside(run, loan);
      }
    }
    return room.subarray(0, end);
  }
}

/** Moves to the front of a run the points inside the loan's bounds, shifted. Returns the words that they take. */
function keepInside(run: Float32Array, { min, max, shift }: Loan): number {
  const [[minX, minY, minZ], [maxX, maxY, maxZ], [dx, dy, dz]] = [min, max, shift];
  let end = 0;
  for (let at = 0; at < run.length; at += 3) {
    const x = run[at];
    if (x < minX || x > maxX) continue;
    const y = run[at + 1];
    const z = run[at + 2];
    if (y < minY || y > maxY || z < minZ || z > maxZ) continue;
    run[end++] = x + dx;
    run[end++] = y + dy;
    run[end++] = z + dz;
  }
  return end;
}

/** The faces that hold one of the chunk's own points, in the tree's order, and its own points that are on none. */
function ownPartsOf(faceCount: number, ownCount: number): { owned: number[]; lone: number[] } {
  const isListed = new Uint8Array(faceCount);
  const [owned, lone]: number[][] = [[], []];
  for (let point = 0, last = -2, end = sizeOf(ROOT); point < end; point++) {
    const face = faceOf[point];
    if (face === last || order[point] >= ownCount) continue;
    if (face === NO_FACE) lone.push(point);
    else {
      if (isListed[face] === 0) owned.push(face);
      isListed[face] = 1;
      last = face;
    }
  }
  return { owned, lone };
}

function patchOfPoints(patchOfFace: Uint16Array, ownCount: number): Uint16Array {
  const patchOf = new Uint16Array(ownCount);
  for (let point = 0, end = sizeOf(ROOT); point < end; point++)
    if (order[point] < ownCount) patchOf[order[point]] = patchOfFace[faceOf[point] + 1];
  return patchOf;
}

function patchesOf(faces: Face[], ownCount: number): ChunkPatches {
  const { owned, lone } = ownPartsOf(faces.length, ownCount);
  const listed = SIZE_CLASSES.flatMap((least, at) =>
    owned.filter((face) => faces[face].count >= least && (at === 0 || faces[face].count < SIZE_CLASSES[at - 1])),
  );
  const count = listed.length + lone.length;
  // A point on a crease has no one plane. All such share a last patch, which has no normal and is not drawn.
  const patches = new Float32Array(PATCH_WORDS * (count + 1));
  // Shifted by one, for the points that are on no face.
  const patchOfFace = new Uint16Array(faces.length + 1);
  const onCreases: number[] = [];
  const outliner = new Outliner(faces);
  for (let patch = 0; patch < listed.length; patch++) {
    patchOfFace[listed[patch] + 1] = patch;
    outliner.write(listed[patch], patches, PATCH_WORDS * patch);
    outliner.listPointsOnCreases(listed[patch], onCreases);
  }
  const patchOf = patchOfPoints(patchOfFace, ownCount);
  if (count < ownCount) for (const point of onCreases) if (order[point] < ownCount) patchOf[order[point]] = count;
  for (const [index, point] of lone.entries()) {
    const at = PATCH_WORDS * (listed.length + index);
    patchOf[order[point]] = listed.length + index;
    for (let axis = 0; axis < 3; axis++) {
      patches[at + PATCH.centre + axis] = points[3 * point + axis];
      for (let word = PATCH.corners + axis; word < PATCH_WORDS; word += 3)
        patches[at + word] = points[3 * point + axis];
    }
  }
  return { patches, patchOf };
}
