import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { boundsOfPoints } from '../../geometry/bounds.ts';
import { areaVector, type Surface } from '../../geometry/distance/closest-point.ts';
import { loadMeshShape, type Mesh, type MeshData } from '../../geometry/mesh.ts';
import { sortByMortonCode } from '../../geometry/morton.ts';
import { sequence } from '../../geometry/records.ts';
import { inBatches } from '../../geometry/topology/batches.ts';
import { type Connectivity, connectivityOf, standsForEdge } from '../../geometry/topology/surface.ts';
import { nextCorner, triangleOf } from '../../geometry/topology/triangles.ts';
import { add, scale, type Vec3, vec3 } from '../../geometry/vector.ts';
import { roundUp } from '../../gpu/struct-layout.ts';
import { copyToHeap, createHeap, type Heap, heapArray } from '../../parallel/simd.ts';
import { centresOf } from '../spatial/bvh.ts';
import { CLUSTER, edgeCones, edgeSides, triangleSpheres } from './clusters.ts';

const STAGE = 'Finding edges';
/** Every view's axis passes through the working origin, so it is put off the mesh's planes of symmetry. */
const OFF_CENTRE: Vec3 = [0.0137035999, -0.0086020599, 0.0057721566];
/** Three words for each thread that may look at once. */
const ROOMS_WORDS = 3 * 256;

/** A mesh made ready to be looked at from many places, by many threads. */
export interface Subject {
  /** It holds the arrays. */
  heap: Heap;
  /** Welded, with the triangles in spatial order. Like `centre`, it is relative to the mesh's origin. */
  surface: Surface;
  /** The centroid of its area. */
  centre: Vec3;
  /** From there to the farthest vertex. */
  radius: number;
  /** Vertices less edges plus triangles. It is far from zero for a mesh of many parts, or of many handles and holes. */
  eulerNumber: number;
  /** Working coordinates are `(position - workingOrigin) / radius`. All that follows is in them, within 1.02 of zero. */
  workingOrigin: Vec3;
  points: Float64Array;
  /**
   * Each triangle's unit normal and offset, after one plane of zeros that stands for no triangle.
   * `offset - normal · eye` is positive where the eye sees the corners run to the left.
   */
  planes: Float64Array;
  /**
   * Two points and two planes for each edge. A plane's number is negative if its triangle runs against the edge.
   * An edge of more than two triangles comes several times. Edges of zeros fill the last cluster.
   */
  edges: Int32Array;
  sides: Float32Array;
  cones: Float32Array;
  spheres: Float32Array;
  /** Where the threads' scratch space lies: see cpu.ts. */
  rooms: Uint32Array;
}

/** A probe asks about one mesh many times in a row. */
let latest: { key: string; subject: WeakRef<Subject> } | undefined;

export async function loadSubject(job: Job, data: MeshData): Promise<Subject> {
  const key = JSON.stringify([data.positions, data.indices]);
  const known = latest?.key === key && latest.subject.deref();
  const subject = known || (await subjectOf(job, await loadMeshShape(job.store, data)));
  latest = { key, subject: new WeakRef(subject) };
  return subject;
}

export async function subjectOf(job: Job, mesh: Mesh): Promise<Subject> {
  const connectivity = await connectivityOf(job, {
    ...mesh,
    indices: inSpatialOrder(mesh),
    triangleMaterials: undefined,
  });
  const surface = { positions: mesh.positions, indices: connectivity.points };
  const { centre, radius } = enclosingBall(surface);
  const workingOrigin = add(centre, scale(OFF_CENTRE, radius));
  const heap = createHeap();
  const points = heapArray(heap, Float64Array, mesh.positions.length);
  for (let at = 0; at < points.length; at++) points[at] = (mesh.positions[at] - workingOrigin[at % 3]) / radius;
  const planes = await planesOf(job, surface, points);
  const edges = await edgesOf(job, connectivity, planes);
  const padded = heapArray(heap, Int32Array, roundUp(edges.length, 4 * CLUSTER));
  padded.set(edges);
  return {
    heap,
    surface: { positions: copyToHeap(heap, surface.positions), indices: copyToHeap(heap, surface.indices) },
    centre,
    radius,
    eulerNumber: eulerNumberOf(connectivity),
    workingOrigin,
    points,
    planes: copyToHeap(heap, planes),
    edges: padded,
    sides: edgeSides(planes, padded, heapArray(heap, Float32Array, 2 * padded.length)),
    cones: copyToHeap(heap, edgeCones(points, planes, edges)),
    spheres: copyToHeap(heap, triangleSpheres(points, surface.indices)),
    rooms: heapArray(heap, Uint32Array, ROOMS_WORDS),
  };
}

function eulerNumberOf(connectivity: Connectivity): number {
  const { points, pointOfVertex } = connectivity;
  const isUsed = new Uint8Array(pointOfVertex.length);
  let number = points.length / 3;
  for (let side = 0; side < points.length; side++) {
    number += 1 - isUsed[points[side]] - Number(standsForEdge(connectivity, side));
    isUsed[points[side]] = 1;
  }
  return number;
}

function inSpatialOrder(surface: Surface): Uint32Array {
  const centres = centresOf(surface);
  const order = sequence(centres.length / 3);
  sortByMortonCode(centres, order, boundsOfPoints(centres));
  const indices = new Uint32Array(surface.indices.length);
  for (let at = 0; at < indices.length; at++) indices[at] = surface.indices[3 * order[triangleOf(at)] + (at % 3)];
  return indices;
}

function enclosingBall(surface: Surface): { centre: Vec3; radius: number } {
  const { positions, indices } = surface;
  const [normal, moment] = [new Float64Array(3), new Float64Array(3)];
  let weight = 0;
  for (let triangle = 0; 3 * triangle < indices.length; triangle++) {
    const area = areaVector(surface, triangle, normal);
    weight += 3 * area;
    for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
      for (let axis = 0; axis < 3; axis++) moment[axis] += area * positions[3 * indices[corner] + axis];
    }
  }
  if (!(weight > 0)) throw new InputError('the mesh has no area, so it fills no solid angle');
  const centre = vec3((axis) => moment[axis] / weight);
  let farthest = 0;
  for (let corner = 0; corner < indices.length; corner++) {
    const at = 3 * indices[corner];
    const squared =
      (positions[at] - centre[0]) ** 2 + (positions[at + 1] - centre[1]) ** 2 + (positions[at + 2] - centre[2]) ** 2;
    if (squared > farthest) farthest = squared;
  }
  return { centre, radius: Math.sqrt(farthest) };
}

async function planesOf(job: Job, surface: Surface, points: Float64Array): Promise<Float64Array> {
  const count = surface.indices.length / 3;
  const planes = new Float64Array(4 * (count + 1));
  const normal = new Float64Array(3);
  await inBatches(job, STAGE, count, (first, end) => {
    for (let triangle = first; triangle < end; triangle++) {
      const size = areaVector(surface, triangle, normal);
      const at = 4 * (triangle + 1);
      for (let axis = 0; axis < 3 && size > 0; axis++) {
        planes[at + axis] = normal[axis] / size;
        planes[at + 3] += planes[at + axis] * points[3 * surface.indices[3 * triangle] + axis];
      }
    }
  });
  return planes;
}

/** Leaves out the edges inside flat faces, which are never silhouettes. */
async function edgesOf(job: Job, { points, nextOnEdge }: Connectivity, planes: Float64Array): Promise<Int32Array> {
  const edges = new Int32Array(4 * points.length);
  const isTaken = new Uint8Array(points.length);
  let size = 0;
  await inBatches(job, STAGE, points.length, (first, end) => {
    for (let side = first; side < end; side++) {
      if (isTaken[side]) continue;
      isTaken[side] = 1;
      const other = nextOnEdge[side];
      const own = triangleOf(side) + 1;
      const beside = isTaken[other] ? 0 : (points[other] === points[side] ? 1 : -1) * (triangleOf(other) + 1);
      isTaken[other] = 1;
      if (cancels(planes, own, beside)) continue;
      edges[size++] = points[side];
      edges[size++] = points[nextCorner(side)];
      edges[size++] = own;
      edges[size++] = beside;
    }
  });
  return edges.subarray(0, size);
}

function cancels(planes: Float64Array, own: number, beside: number): boolean {
  for (let term = 0; term < 4; term++) {
    if (planes[4 * own + term] + Math.sign(beside) * planes[4 * Math.abs(beside) + term] !== 0) return false;
  }
  return true;
}
