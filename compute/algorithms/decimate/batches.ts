import { bytesOf } from '../../core/scalars.ts';
import { boundsOfPoints, sizeOf } from '../../geometry/bounds.ts';
import type { Surface } from '../../geometry/distance/closest-point.ts';
import { sortByMortonCode } from '../../geometry/morton.ts';
import { sequence } from '../../geometry/records.ts';
import { gather, gatherWords } from '../../geometry/reorder.ts';
import { scale, subtract } from '../../geometry/vector.ts';
import { centresOf } from '../spatial/bvh.ts';
import type { Collapsed, WorkMesh } from './collapser.ts';
import { NONE } from './corner-links.ts';

export interface Capacity {
  vertices: number;
  triangles: number;
}

/** Some triangles of a mesh, with vertices and wedges numbered afresh. */
export interface MeshBatch {
  mesh: WorkMesh;
  /** The whole mesh's number for each. Without `wedges`, those keep their numbers. */
  vertices: Uint32Array;
  wedges?: Uint32Array;
  /** Absent if the batch has them all. */
  triangles?: Uint32Array;
  /** About how many triangles the cuts hold in place. */
  lockedTriangles: number;
}

/** Cuts a mesh into spatially compact batches that each fit. Another `turn` puts the cuts elsewhere. */
export function* batchesOf(mesh: WorkMesh, capacity: Capacity, turn: number): Generator<MeshBatch> {
  const { indices, positions } = mesh;
  const fits = indices.length / 3 <= capacity.triangles && positions.length / 3 <= capacity.vertices;
  if (fits) {
    // Collapses leave vertices unused, and those are worth dropping.
    yield turn === 0 && positions.length < indices.length ? asBatch(mesh) : extract(mesh);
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
  for (const run of runs) yield extract(mesh, run, isLocked);
}

function asBatch(mesh: WorkMesh): MeshBatch {
  return { mesh, vertices: sequence(mesh.positions.length / 3), lockedTriangles: 0 };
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

/** Renumbers `values` in place in order of first use, and returns the old number of each new one. */
export function renumber(values: Uint32Array): Uint32Array {
  let greatest = 0;
  for (let i = 0; i < values.length; i++) if (values[i] > greatest) greatest = values[i];
  const fresh = new Uint32Array(greatest + 1).fill(NONE);
  const old = new Uint32Array(Math.min(values.length, fresh.length));
  let count = 0;
  for (let i = 0; i < values.length; i++) {
    if (fresh[values[i]] === NONE) {
      old[count] = values[i];
      fresh[values[i]] = count++;
    }
    values[i] = fresh[values[i]];
  }
  return old.subarray(0, count);
}

/** The mesh with only the vertices that it uses, and their numbers in it. */
export function packed({ positions, indices: all }: Surface): Surface & { vertices: Uint32Array } {
  const indices = all.slice();
  const vertices = renumber(indices);
  return { positions: gatherFloats(positions, 3, vertices), indices, vertices };
}

export function gatherFloats(values: Float32Array, each: number, order: Uint32Array): Float32Array {
  return each === 0 ? values : new Float32Array(gather(bytesOf(values), 4 * each, order).buffer);
}

function extract(mesh: WorkMesh, run?: Uint32Array, isLocked?: Uint8Array): MeshBatch {
  const cornersOf = (values: Uint32Array): Uint32Array =>
    !run ? values.slice() : new Uint32Array(gather(bytesOf(values), 12, run).buffer);
  const [indices, localWedges] = [cornersOf(mesh.indices), mesh.wedges && cornersOf(mesh.wedges)];
  const [vertices, wedges] = [renumber(indices), localWedges && renumber(localWedges)];
  const { channelCount } = mesh;
  const weightOf = (vertex: number): number => (isLocked?.[vertex] ? Infinity : (mesh.weights?.[vertex] ?? 1));
  return {
    vertices,
    wedges,
    triangles: run,
    lockedTriangles: isLocked ? 2 * vertices.reduce((sum, vertex) => sum + isLocked[vertex], 0) : 0,
    mesh: {
      positions: gatherFloats(mesh.positions, 3, vertices),
      indices,
      wedges: localWedges,
      channels: gatherFloats(mesh.channels, channelCount, wedges ?? vertices),
      channelCount,
      holds: mesh.holds && { ...mesh.holds, ofVertex: gatherWords(mesh.holds.ofVertex, vertices) },
      weights:
        isLocked || mesh.weights
          ? new Float32Array(vertices.length).map((_, local) => weightOf(vertices[local]))
          : undefined,
    },
  };
}

/** Puts collapsed batches back together under the whole mesh's numbering. */
export class BatchJoiner {
  private readonly positions: Float32Array;
  private readonly indices: Uint32Array;
  private readonly wedges: Uint32Array | undefined;
  private readonly holds: WorkMesh['holds'];
  private used = 0;

  constructor(private readonly whole: WorkMesh) {
    this.positions = whole.positions.slice();
    this.holds = whole.holds && { ...whole.holds, ofVertex: whole.holds.ofVertex.slice() };
    // Memory that is never written is never taken from the system.
    this.indices = new Uint32Array(whole.indices.length);
    this.wedges = whole.wedges && new Uint32Array(whole.indices.length);
  }

  add(batch: MeshBatch, { positions, indices, wedges, held }: Collapsed): void {
    const { vertices } = batch;
    for (let local = 0; local < vertices.length; local++) {
      const at = 3 * vertices[local];
      this.positions[at] = positions[3 * local];
      this.positions[at + 1] = positions[3 * local + 1];
      this.positions[at + 2] = positions[3 * local + 2];
      if (this.holds && held) this.holds.ofVertex[vertices[local]] = held[local];
    }
    gatherWords(vertices, indices, this.indices.subarray(this.used));
    if (wedges) this.wedges?.set(batch.wedges ? gatherWords(batch.wedges, wedges) : wedges, this.used);
    this.used += indices.length;
  }

  finish(): WorkMesh {
    return {
      ...this.whole,
      positions: this.positions,
      holds: this.holds,
      indices: this.indices.subarray(0, this.used),
      wedges: this.wedges?.subarray(0, this.used),
    };
  }
}
