import { gatherWords } from '../../geometry/reorder.ts';
import { PatchGrid } from './patch-grid.ts';
import { at, type DecimateSpace, LIGHT_GRAIN } from './space.ts';
import { packed, type WorkMesh } from './work-mesh.ts';

/** Batches are runs of cells that are about this full. */
const VERTICES_PER_CELL = 4;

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
export async function* batchesOf(
  space: DecimateSpace,
  mesh: WorkMesh,
  capacity: Capacity,
  turn: number,
): AsyncGenerator<MeshBatch> {
  const [count, vertexCount] = [mesh.indices.length / 3, mesh.positions.length / 3];
  if (count <= capacity.triangles && vertexCount <= capacity.vertices) {
    // A reduced mesh uses few of the original's wedges, whose channels might not fit.
    yield mesh.sources && mesh.wedges && mesh.channelCount > 0 ? extract(space, mesh) : { mesh, lockedTriangles: 0 };
    return;
  }
  const whole = { ...mesh, positions: space.inHeap(mesh.positions), indices: space.inHeap(mesh.indices) };
  const weights = mesh.weights ? space.copy(mesh.weights) : space.room(Float32Array, vertexCount).fill(1);
  const order = space.room(Uint32Array, count);
  // The original may have so many unused vertices that its triangles fit after all.
  const most = count <= capacity.triangles ? count : Math.min(capacity.triangles, 1.9 * capacity.vertices);
  const runs = await space.scoped(async () => {
    space.bind({ positions: whole.positions, indices: whole.indices });
    await sortSpatially(space, whole, order, turn);
    return cutIntoRuns(space, order, weights, { ...capacity, triangles: Math.ceil(count / Math.ceil(count / most)) });
  });
  for (const run of runs) yield extract(space, { ...whole, weights }, run);
}

async function sortSpatially(
  space: DecimateSpace,
  { positions }: WorkMesh,
  order: Uint32Array,
  turn: number,
): Promise<void> {
  const { simd } = space;
  const cells = space.room(Uint32Array, positions.length / 3);
  const { cellsPerUnit, gridShift, gridMask } = new PatchGrid(positions, VERTICES_PER_CELL).wholeCut(
    cells.length,
    (0.382 * turn) % 1,
  );
  const counts = space.filled(Uint32Array, (gridMask + 1) ** 3);
  space.bind({ live: 0 });
  await space.inParallel('findCells', cells.length, LIGHT_GRAIN, at(cells), cellsPerUnit, ...gridShift, gridMask);
  await space.inTurn(order.length, LIGHT_GRAIN, (first, end) => simd.sortByCell(first, end, at(cells), at(counts), 0));
  simd.toStarts(at(counts), counts.length);
  await space.inTurn(order.length, LIGHT_GRAIN, (first, end) =>
    simd.sortByCell(first, end, at(cells), at(counts), at(order)),
  );
}

/** The vertices along the cuts are locked in `weights`. */
async function cutIntoRuns(
  space: DecimateSpace,
  order: Uint32Array,
  weights: Float32Array,
  capacity: Capacity,
): Promise<Uint32Array[]> {
  const [lasts, shared] = [space.filled(Int32Array, weights.length, 255), space.filled(Int32Array, weights.length)];
  const runs: Uint32Array[] = [];
  for (let start = 0; start < order.length; start += runs[runs.length - 1].length) {
    const rest = order.subarray(start, start + capacity.triangles);
    space.bind({ batch: runs.length, batchVertices: 0 });
    const count = await space.inTurn(rest.length, LIGHT_GRAIN, (first, end) =>
      space.simd.countFitting(first, end, at(rest), at(lasts), at(shared), capacity.vertices),
    );
    runs.push(rest.subarray(0, count));
  }
  await space.inParallel('lockCuts', order.length, LIGHT_GRAIN, at(shared), at(weights));
  return runs;
}

function extract(space: DecimateSpace, whole: WorkMesh, run?: Uint32Array): MeshBatch {
  const cornersOf = (values: Uint32Array): Uint32Array => (run ? space.gathered(values, 3, run) : values);
  const { vertices, ...mesh } = packed(space, { ...whole, indices: cornersOf(whole.indices), wedges: undefined });
  const ownWedges = whole.wedges && cornersOf(whole.wedges);
  const local = ownWedges && space.renumbered(ownWedges, whole.wedgeCount);
  const wedges = ownWedges && local && gatherWords(ownWedges, local.firsts);
  return {
    vertices,
    wedges,
    triangles: run,
    lockedTriangles: 2 * (mesh.weights?.reduce((sum, weight) => sum + Number(weight === Infinity), 0) ?? 0),
    mesh: {
      ...mesh,
      wedges: local?.numbers,
      channels: space.gathered(whole.channels, whole.channelCount, wedges ?? vertices),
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
      const to = 3 * vertices[local];
      joined.positions[to] = positions[3 * local];
      joined.positions[to + 1] = positions[3 * local + 1];
      joined.positions[to + 2] = positions[3 * local + 2];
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
