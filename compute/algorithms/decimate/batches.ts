import { boundsOfPoints, sizeOf } from '../../geometry/bounds.ts';
import { sortByMortonCode } from '../../geometry/morton.ts';
import { sequence } from '../../geometry/records.ts';
import { gatherWords } from '../../geometry/reorder.ts';
import { scale, subtract } from '../../geometry/vector.ts';
import { centresOf } from '../spatial/bvh.ts';
import type { DecimateSpace } from './space.ts';
import { packed, type WorkMesh } from './work-mesh.ts';

export interface Capacity {
  vertices: number;
  triangles: number;
}

/** Some triangles of a mesh, with vertices and wedges numbered afresh. */
export interface MeshBatch {
  mesh: WorkMesh;
  /** The whole mesh's number for each. Without one of these, its items keep their numbers. */
  vertices?: Uint32Array;
  wedges?: Uint32Array;
  triangles?: Uint32Array;
  /** About how many triangles the cuts hold in place. */
  lockedTriangles: number;
}

/** Cuts a mesh into spatially compact batches that each fit. Another `turn` puts the cuts elsewhere. */
export function* batchesOf(
  space: DecimateSpace,
  mesh: WorkMesh,
  capacity: Capacity,
  turn: number,
): Generator<MeshBatch> {
  const { indices, positions } = mesh;
  const fits = indices.length / 3 <= capacity.triangles && positions.length / 3 <= capacity.vertices;
  if (fits) {
    // A reduced mesh uses few of the original's wedges, whose channels might not fit.
    yield mesh.sources && mesh.wedges && mesh.channelCount > 0 ? extract(space, mesh) : { mesh, lockedTriangles: 0 };
    return;
  }
  const order = sequence(indices.length / 3);
  let runs = runsOf(mesh, order, capacity);
  if (runs.length > 1) {
    const centres = centresOf(mesh);
    const { min, max } = boundsOfPoints(centres);
    sortByMortonCode(centres, order, { min: subtract(min, scale(sizeOf({ min, max }), (0.382 * turn) % 1)), max });
    const evenTriangles = Math.ceil(
      order.length / Math.ceil(order.length / Math.min(capacity.triangles, 1.9 * capacity.vertices)),
    );
    runs = runsOf(mesh, order, { ...capacity, triangles: evenTriangles });
  }
  const isLocked = runs.length > 1 ? lockCuts(mesh, runs) : undefined;
  for (const run of runs) yield extract(space, mesh, run, isLocked);
}

function runsOf({ indices, positions }: WorkMesh, order: Uint32Array, capacity: Capacity): Uint32Array[] {
  const runs: Uint32Array[] = [];
  const lastRun = new Int32Array(positions.length / 3).fill(-1);
  let first = 0;
  for (let place = 0, vertices = 0; place < order.length; place++) {
    if (place - first === capacity.triangles || vertices + 3 > capacity.vertices) {
      runs.push(order.subarray(first, place));
      [first, vertices] = [place, 0];
    }
    for (let corner = 3 * order[place], end = corner + 3; corner < end; corner++) {
      if (lastRun[indices[corner]] !== runs.length) vertices++;
      lastRun[indices[corner]] = runs.length;
    }
  }
  return [...runs, order.subarray(first)];
}

/** The vertices that batches share, and their neighbours: a batch must not join two vertices that another may join too. */
function lockCuts({ indices, positions }: WorkMesh, runs: Uint32Array[]): Uint8Array {
  const SHARED = -2;
  const owners = new Int32Array(positions.length / 3).fill(-1);
  for (const [index, run] of runs.entries()) {
    for (let at = 0; at < 3 * run.length; at++) {
      const vertex = indices[3 * run[(at / 3) | 0] + (at % 3)];
      owners[vertex] = owners[vertex] === -1 || owners[vertex] === index ? index : SHARED;
    }
  }
  const isLocked = new Uint8Array(owners.length);
  for (let at = 0; at < indices.length; at += 3) {
    if (owners[indices[at]] !== SHARED && owners[indices[at + 1]] !== SHARED && owners[indices[at + 2]] !== SHARED)
      continue;
    for (let corner = at; corner < at + 3; corner++) isLocked[indices[corner]] = 1;
  }
  return isLocked;
}

function extract(space: DecimateSpace, whole: WorkMesh, run?: Uint32Array, isLocked?: Uint8Array): MeshBatch {
  const cornersOf = (values: Uint32Array): Uint32Array => (run ? space.gathered(values, 3, run) : values);
  const { vertices, ...mesh } = packed(space, { ...whole, indices: cornersOf(whole.indices), wedges: undefined });
  const ownWedges = whole.wedges && cornersOf(whole.wedges);
  const local = ownWedges && space.renumbered(ownWedges, whole.wedgeCount);
  const wedges = ownWedges && local && gatherWords(ownWedges, local.firsts);
  const weightOf = (vertex: number): number =>
    isLocked?.[vertices[vertex]] ? Infinity : (mesh.weights?.[vertex] ?? 1);
  return {
    vertices,
    wedges,
    triangles: run,
    lockedTriangles: isLocked ? 2 * vertices.reduce((sum, vertex) => sum + isLocked[vertex], 0) : 0,
    mesh: {
      ...mesh,
      wedges: local?.numbers,
      channels: space.gathered(whole.channels, whole.channelCount, wedges ?? vertices),
      weights: isLocked ? new Float32Array(vertices.length).map((_, vertex) => weightOf(vertex)) : mesh.weights,
    },
  };
}

/** Puts collapsed batches back together. */
export class BatchJoiner {
  /** Under the whole mesh's numbering, unless one batch had it all. */
  private joined: WorkMesh | undefined;
  private isPacked = false;
  private used = 0;

  constructor(
    private readonly space: DecimateSpace,
    private readonly whole: WorkMesh,
  ) {}

  add(batch: MeshBatch, collapsed: WorkMesh): void {
    const { vertices } = batch;
    if (!vertices) {
      [this.joined, this.isPacked] = [packed(this.space, collapsed), true];
      return;
    }
    const { positions, indices, wedges, holds } = collapsed;
    this.joined ??= emptied(this.whole);
    const { joined } = this;
    for (let local = 0; local < vertices.length; local++) {
      const at = 3 * vertices[local];
      joined.positions[at] = positions[3 * local];
      joined.positions[at + 1] = positions[3 * local + 1];
      joined.positions[at + 2] = positions[3 * local + 2];
      if (joined.holds && holds) joined.holds.ofVertex[vertices[local]] = holds.ofVertex[local];
    }
    gatherWords(vertices, indices, joined.indices.subarray(this.used));
    if (wedges && batch.wedges) joined.wedges?.set(gatherWords(batch.wedges, wedges), this.used);
    this.used += indices.length;
  }

  finish(): WorkMesh {
    const { joined = this.whole, used } = this;
    if (this.isPacked) return joined;
    return packed(this.space, {
      ...joined,
      indices: joined.indices.subarray(0, used),
      wedges: joined.wedges?.subarray(0, used),
    });
  }
}

/** Memory that is never written is never taken from the system. */
function emptied(mesh: WorkMesh): WorkMesh {
  return {
    ...mesh,
    positions: new Float32Array(mesh.positions.length),
    indices: new Uint32Array(mesh.indices.length),
    wedges: mesh.wedges && new Uint32Array(mesh.indices.length),
    holds: mesh.holds && { ...mesh.holds, ofVertex: new Uint32Array(mesh.holds.ofVertex.length) },
  };
}
