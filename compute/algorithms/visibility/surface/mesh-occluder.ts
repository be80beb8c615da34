import type { Job } from '../../../core/job.ts';
import { quantile } from '../../../core/quantile.ts';
import { diagonalOf } from '../../../geometry/bounds.ts';
import { CHUNK_POINTS, type Chunk, type CloudData, readChunkPositions } from '../../../geometry/cloud/cloud.ts';
import { loadCoordinates, loadMeshShape, type Mesh, type MeshData } from '../../../geometry/mesh.ts';
import { add, subtract, type Vec3, vec3, vectorAt } from '../../../geometry/vector.ts';
import { Bvh } from '../../spatial/bvh.ts';
import type { Blocks } from '../blocks.ts';
import { roughSpacing } from '../surfels/fit-plan.ts';
import { GROUP_ELEMENTS, GROUP_WORDS } from '../surfels/sizes.ts';
import { groupCountOf, type Occluder, type StoredElements } from './occluder.ts';

const CHUNK_TRIANGLES = CHUNK_POINTS / 4;
const DEVIATION_SAMPLES = 192;
/** A point farther from the mesh than this many spacings is on something else. */
const FARTHEST = 8;
/** The greatest deviation of normal noise, over its median: 3.4 standard deviations. */
const MEDIANS = 5;
/** The fraction of a mesh's size that float32 may be wrong by. */
const ROUNDING = 1e-6;

/** A mesh's triangles in Morton order, and how closely a cloud's points keep to them. */
export class MeshOccluder implements Occluder {
  readonly kind = 'triangles';
  readonly elementWords = 9;
  readonly columns = [];
  readonly chunks: Chunk[] = [];
  readonly boxes: Float64Array;
  private readonly groups: Float32Array[] = [];
  private readonly deviations = new Map<number, number>();

  private constructor(
    private readonly mesh: Mesh,
    /** x, y, z of each vertex, about `base`. */
    private readonly vertices: Float32Array | Float64Array,
    private readonly base: Vec3,
    private readonly order: Uint32Array,
    /** Holds the x, y, z of each triangle's corners, about its chunk's origin. */
    readonly blob: string,
  ) {
    this.boxes = new Float64Array(6 * Math.ceil(order.length / CHUNK_TRIANGLES));
  }

  /** Measures the deviation of the cloud's chunks that are `wanted`. */
  static async of(job: Job, data: MeshData, cloud: CloudData, blocks: Blocks, wanted: number[]): Promise<MeshOccluder> {
    const mesh = await loadMeshShape(job.store, data);
    await job.store.needRoom(36 * data.triangleCount);
    const blob = await job.store.create();
    if (data.triangleCount === 0) return new MeshOccluder(mesh, mesh.positions, mesh.origin, mesh.indices, blob);
    await job.advance('Indexing the occluder', 0);
    const bvh = new Bvh(mesh);
    const occluder = data.coordinates
      ? new MeshOccluder(mesh, await loadCoordinates(job.store, data), [0, 0, 0], bvh.order, blob)
      : new MeshOccluder(mesh, mesh.positions, mesh.origin, bvh.order, blob);
    const corners = new Float32Array(9 * CHUNK_TRIANGLES);
    for (let first = 0; first < data.triangleCount; first += CHUNK_TRIANGLES) {
      await job.advance('Indexing the occluder', first / data.triangleCount);
      await job.store.write(blob, 36 * first, corners.subarray(0, 9 * occluder.addChunk(first, corners)));
    }
    for (const [done, index] of wanted.entries()) {
      await job.advance('Comparing with the occluder', done / wanted.length);
      const chunk = cloud.chunks[index];
      const positions = await readChunkPositions(job.store, cloud, chunk);
      const spacing = roughSpacing(chunk, blocks.boundsOf(index));
      occluder.deviations.set(index, deviationOf(bvh, positions, subtract(chunk.origin, mesh.origin), spacing));
    }
    return occluder;
  }

  /** Whether the points are the mesh's own, such as its vertices or its texels. */
  get holdsPoints(): boolean {
    const rounding = MEDIANS * ROUNDING * diagonalOf(this.mesh.bounds);
    return [...this.deviations.values()].every((deviation) => deviation <= rounding);
  }

  deviationOf(cloudChunk: number): number {
    return this.deviations.get(cloudChunk) ?? 0;
  }

  of(chunk: number): StoredElements {
    const { first, count } = this.chunks[chunk];
    return { blob: this.blob, offset: 36 * first, count, groups: this.groups[chunk] };
  }

  private gatherCorners(chunk: number, into: Float32Array): void {
    const { vertices, order } = this;
    const { indices } = this.mesh;
    const { first, count, origin } = this.chunks[chunk];
    const [x, y, z] = subtract(origin, this.base);
    for (let place = first, at = 0; place < first + count; place++) {
      for (let corner = 3 * order[place]; corner < 3 * order[place] + 3; corner++) {
        into[at++] = vertices[3 * indices[corner]] - x;
        into[at++] = vertices[3 * indices[corner] + 1] - y;
        into[at++] = vertices[3 * indices[corner] + 2] - z;
      }
    }
  }

  /** Returns its count of triangles. */
  private addChunk(first: number, corners: Float32Array): number {
    const count = Math.min(CHUNK_TRIANGLES, this.order.length - first);
    const origin = add(this.base, vectorAt(this.vertices, this.mesh.indices[3 * this.order[first + (count >> 1)]]));
    const chunk: Chunk = { first, count, origin, min: origin, max: origin };
    const index = this.chunks.push(chunk) - 1;
    this.gatherCorners(index, corners);
    const groups = groupsOf(corners, count);
    for (let at = 0; at < groups.length; at += GROUP_WORDS) {
      chunk.min = vec3((axis) => Math.min(chunk.min[axis], origin[axis] + groups[at + axis]));
      chunk.max = vec3((axis) => Math.max(chunk.max[axis], origin[axis] + groups[at + 3 + axis]));
    }
    this.groups.push(groups);
    this.boxes.set([...chunk.min, ...chunk.max], 6 * index);
    return count;
  }
}

function groupsOf(corners: Float32Array, count: number): Float32Array {
  const groups = new Float32Array(GROUP_WORDS * groupCountOf(count));
  for (let triangle = 0; triangle < count; triangle++) {
    const group = GROUP_WORDS * Math.floor(triangle / GROUP_ELEMENTS);
    if (triangle % GROUP_ELEMENTS === 0) groups.fill(Infinity, group, group + 3).fill(-Infinity, group + 3, group + 6);
    for (let axis = 0, at = 9 * triangle; axis < 3; axis++, at++) {
      const least = Math.min(corners[at], corners[at + 3], corners[at + 6]);
      const most = Math.max(corners[at], corners[at + 3], corners[at + 6]);
      groups[group + axis] = Math.min(groups[group + axis], least);
      groups[group + 3 + axis] = Math.max(groups[group + 3 + axis], most);
      groups[group + 6] = Math.max(groups[group + 6], most - least);
    }
  }
  return groups;
}

/** How far the points that belong to the mesh stray from it, by a sample. `shift` takes them to the mesh's origin. */
function deviationOf(bvh: Bvh, positions: Float32Array, shift: Vec3, spacing: number): number {
  const count = positions.length / 3;
  const samples = Math.min(count, DEVIATION_SAMPLES);
  const near: number[] = [];
  for (let sample = 0, triangle = 0; sample < samples; sample++) {
    const [x, y, z] = add(shift, vectorAt(positions, Math.floor(((sample + 0.5) * count) / samples)));
    triangle = bvh.nearest(x, y, z, triangle, FARTHEST * spacing);
    if (bvh.distanceSquared < (FARTHEST * spacing) ** 2) near.push(Math.sqrt(bvh.distanceSquared));
  }
  if (near.length === 0) return 0;
  const deviation = MEDIANS * quantile(near, 0.5);
  // Where the mesh is only an obstacle, the points near it are those that happen to pass by.
  return near.length > samples / 2 && deviation < FARTHEST * spacing ? deviation : Math.min(deviation, spacing / 2);
}
