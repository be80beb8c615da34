import type { StoreReader } from '../../../core/store.ts';
import { type Bounds, boundsOfPoints } from '../../../geometry/bounds.ts';
import { BLOCK_POINTS, blockCountOf, CHUNK_POINTS, type Chunk, type CloudData } from '../../../geometry/cloud/cloud.ts';
import { subtract, vec3 } from '../../../geometry/vector.ts';
import type { Blocks } from '../blocks.ts';
import { FaceFinder, MAX_FACE_POINTS, NO_FACE } from './faces.ts';
import { grainOf, quantile } from './grain.ts';
import { Outliner } from './outline.ts';
import { type ChunkPatches, PATCH, PATCH_WORDS } from './patch.ts';
import { PointTree } from './point-tree.ts';

/** How far, in spacings, a chunk borrows its neighbours' points, so that patches run across its border. */
const HALO = 8;
/** Bounds the memory where chunks overlap, as those of joined scans can. */
const MAX_FITTED_POINTS = 4 * CHUNK_POINTS;
/** A chunk this many times as sparse as the cloud holds strays, unless its points lie on planes. */
const SPARSEST_CHUNK = 4;

/** Fits patches to a cloud, one chunk at a time and in any order. */
export class PatchFitter {
  private readonly spacings: number[];
  private readonly cloudSpacing: number;
  private room = new Float32Array(0);

  constructor(
    private readonly store: StoreReader,
    private readonly cloud: CloudData,
    private readonly blocks: Blocks,
  ) {
    this.spacings = cloud.chunks.map((chunk, index) => roughSpacing(chunk, blocks.boundsOf(index)));
    const full = this.spacings.filter((_, index) => cloud.chunks[index].count >= 4 * BLOCK_POINTS);
    this.cloudSpacing = full.length > 0 ? quantile(full, 0.5) : Infinity;
  }

  async fit(index: number): Promise<ChunkPatches> {
    const points = await this.readWithHalo(index);
    const tree = new PointTree(points, boundsOfPoints(points), MAX_FACE_POINTS);
    const { spacing, noise } = grainOf(tree);
    const finder = new FaceFinder(tree, { spacing: Math.min(spacing, SPARSEST_CHUNK * this.cloudSpacing), noise });
    return patchesOf(tree, finder, this.cloud.chunks[index].count);
  }

  /** The chunk's points, then those of other chunks that are near it. */
  private async readWithHalo(index: number): Promise<Float32Array> {
    const { chunks } = this.cloud;
    const chunk = chunks[index];
    const halo = HALO * Math.min(this.spacings[index], SPARSEST_CHUNK * this.cloudSpacing);
    const near = { min: vec3((axis) => chunk.min[axis] - halo), max: vec3((axis) => chunk.max[axis] + halo) };
    let end = 3 * chunk.count;
    await this.readInto(0, chunk.first, chunk.count);
    for (const [otherIndex, other] of chunks.entries()) {
      if (end > 3 * MAX_FITTED_POINTS) break;
      if (other === chunk || !overlap(near, other)) continue;
      const local = { min: subtract(near.min, other.origin), max: subtract(near.max, other.origin) };
      const boxes = this.blocks.boundsOf(otherIndex);
      const isNear = (block: number): boolean =>
        block < blockCountOf(other) &&
        local.min.every(
          (least, axis) => least <= boxes[6 * block + 3 + axis] && local.max[axis] >= boxes[6 * block + axis],
        );
      for (let block = 0; block < blockCountOf(other); block++) {
        if (!isNear(block)) continue;
        const first = block * BLOCK_POINTS;
        while (isNear(block + 1)) block++;
        const count = Math.min(other.count, (block + 1) * BLOCK_POINTS) - first;
        await this.readInto(end, other.first + first, count);
        end = keepInside(this.room, end, count, local, subtract(other.origin, chunk.origin));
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
    await this.store.read(this.cloud.positions.blob, 12 * first, this.room.subarray(at, at + 3 * count));
  }
}

function overlap(a: Bounds, b: Bounds): boolean {
  for (let axis = 0; axis < 3; axis++) if (a.min[axis] > b.max[axis] || a.max[axis] < b.min[axis]) return false;
  return true;
}

/** Keeps, of `count` points from word `start` on, those inside `bounds`, and shifts them. Returns their end. */
function keepInside(points: Float32Array, start: number, count: number, { min, max }: Bounds, shift: number[]): number {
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

/** From the sizes of its blocks alone, taking each to hold a surface across its two longest sides. */
function roughSpacing(chunk: Chunk, boxes: Float32Array): number {
  const spacings = Array.from({ length: blockCountOf(chunk) }, (_, block) => {
    const [a, b, c] = vec3((axis) => boxes[6 * block + 3 + axis] - boxes[6 * block + axis]);
    return Math.sqrt(Math.max(a * b, b * c, a * c) / Math.min(BLOCK_POINTS, chunk.count - block * BLOCK_POINTS));
  });
  return quantile(spacings, 0.3);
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
