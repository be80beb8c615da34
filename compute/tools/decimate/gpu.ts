import { seededRandom } from '../../core/random.ts';
import { type Bounds, sizeOf } from '../../geometry/bounds.ts';
import { sequence } from '../../geometry/records.ts';
import { vec3 } from '../../geometry/vector.ts';
import { MAX_GROUPS } from '../../gpu/kernel.ts';
import { Pacer } from '../../gpu/pacer.ts';
import { PrefixScan } from '../../gpu/scan.ts';
import type { GpuSession } from '../../gpu/session.ts';
import type { StructValues } from '../../gpu/struct-layout.ts';
import {
  type Collapsed,
  type CollapseRules,
  type Collapser,
  DEAD_KEY,
  linkCorners,
  TUNING,
  type WorkMesh,
} from './collapser.ts';
import { type BufferName, type EntryPoint, type Features, kernelFor } from './kernels.ts';

/** A claim has 22 bits for its vertex, and one dispatch must reach every vertex. */
export const MAX_GPU_VERTICES = 4_000_000;
export const VERTEX_BYTES = 64;
export const CORNER_BYTES = 8;
export const FIELD_BYTES = 16;

const GROUP_SIZE = 64;
const PATCH_VERTICES = 2048;
const VERTICES_PER_CELL = 100;
const BOUNDS_SAMPLES = 1024;
const MAX_GRID_BITS = 7;
/** WGSL has no infinity; this is above any length or weight, and its square is still finite. */
const HUGE_LENGTH = 1e18;
const LOCKED_WEIGHT = 1e30;
const [LIST_COUNT, WORK_LIST] = [5, 3];

/** The mesh stays on the device from the first pass to the last; only keys and counts come back. */
export class GpuCollapser implements Collapser {
  private readonly buffers: Record<BufferName, GPUBuffer>;
  private readonly scan: PrefixScan;
  private readonly pacers = new Map<EntryPoint, Pacer>();
  private readonly random = seededRandom(1);
  private readonly vertexCount: number;
  private readonly extent: number;
  private readonly features: Features;
  private params: StructValues;
  /** The length of the live list, and how many of those the last survey found still there. */
  private listed: number;
  private live = 0;
  private isStarted = false;
  private patchVertices = PATCH_VERTICES;

  constructor(
    private readonly session: GpuSession,
    private readonly mesh: WorkMesh,
    rules: CollapseRules,
    private readonly advance: () => Promise<void>,
  ) {
    const vertexCount = mesh.positions.length / 3;
    const bounds = bulkBounds(mesh.positions);
    const cellCount = 8 ** gridBitsFor(vertexCount);
    [this.vertexCount, this.listed, this.extent] = [vertexCount, vertexCount, Math.max(...sizeOf(bounds)) || 1];
    const filled = (label: string, content?: ArrayBufferView, bytes = content?.byteLength ?? 0): GPUBuffer => {
      const buffer = session.buffer(label, bytes);
      if (content) session.upload(buffer, content);
      return buffer;
    };
    const { seeds, corners } = packMesh(mesh);
    this.buffers = {
      seeds: filled('seeds', seeds),
      corners: filled('corners', corners),
      wedges: filled('wedges', mesh.wedges),
      channels: filled('channels', mesh.channels),
      weights: filled(
        'weights',
        mesh.weights?.map((weight) => Math.min(weight, 2 * LOCKED_WEIGHT)),
      ),
      lists: filled('lists', sequence(vertexCount), 4 * LIST_COUNT * vertexCount),
      vertices: session.buffer('vertices', VERTEX_BYTES * vertexCount),
      states: session.buffer('states', 32 * vertexCount),
      fields: session.buffer('fields', mesh.channelCount > 0 ? FIELD_BYTES * (mesh.channelCount + 1) * vertexCount : 0),
      tallies: session.buffer('tallies', 12 + 8 * Math.ceil(vertexCount / PATCH_VERTICES)),
      cells: session.buffer('cells', 4 * cellCount),
    };
    this.scan = new PrefixScan(session, cellCount);
    this.features = {
      CHANNEL_COUNT: mesh.channelCount,
      HAS_WEDGES: Number(mesh.wedges !== undefined),
      USES_VOLUME: Number(rules.usesVolume),
    };
    this.params = {
      ...TUNING,
      ...{ live: 0, nextLive: vertexCount, vertexCount, gridLow: bounds.min },
      ...{
        cellsPerUnit: 0,
        gridShift: [0, 0, 0],
        gridMask: 0,
        patchVertices: 0,
        patchOrder: 0,
        threshold: 0,
        rounds: 0,
      },
      hasWeights: Number(mesh.weights !== undefined),
      locksBorders: Number(rules.locksBorders),
      maxEdge: Math.min(rules.maxEdge, HUGE_LENGTH),
      maxDeviation: Math.min(rules.maxDeviation, Math.sqrt(HUGE_LENGTH)),
    };
  }

  async survey(): Promise<Uint32Array> {
    const { session, buffers, listed } = this;
    if (!this.isStarted) await this.paced('startVertices', listed);
    this.isStarted = true;
    session.clear(buffers.tallies);
    this.dispatch('listStale', 0, listed);
    const [stale, doubtful] = await session.download(buffers.tallies, new Uint32Array(2), 4);
    await this.paced('priceStale', stale);
    await this.paced('priceDoubtful', doubtful);
    this.dispatch('listKeys', 0, listed);
    const keys = await session.download(buffers.lists, new Uint32Array(listed), 4 * WORK_LIST * this.vertexCount);
    let live = 0;
    for (let i = 0; i < listed; i++) if (keys[i] !== DEAD_KEY) keys[live++] = keys[i];
    this.live = live;
    return keys.subarray(0, live);
  }

  async collapse(threshold: number, rounds: number): Promise<number> {
    this.params = { ...this.params, threshold, rounds };
    await this.cut();
    await this.paced('collapsePatches', Math.ceil(this.live / this.patchVertices), 1);
    const [removed] = await this.session.download(this.buffers.tallies, new Uint32Array(1));
    // An edge much longer than its neighbours may fit only in a larger patch.
    this.patchVertices = removed > 0 ? PATCH_VERTICES : Math.min(2 * this.patchVertices, MAX_GPU_VERTICES);
    return removed;
  }

  async readPatches(): Promise<Uint32Array> {
    return (await this.readSeeds()).filter((_, at) => at % 4 === 3);
  }

  async read(): Promise<Collapsed> {
    const { session, buffers, mesh } = this;
    const seeds = new Float32Array((await this.readSeeds()).buffer);
    const positions = new Float32Array(mesh.positions.length);
    for (let vertex = 0; vertex < this.vertexCount; vertex++) {
      for (let axis = 0; axis < 3; axis++) positions[3 * vertex + axis] = seeds[4 * vertex + axis];
    }
    const corners = await session.download(buffers.corners, new Uint32Array(2 * mesh.indices.length));
    for (let corner = 0; corner < mesh.indices.length; corner++) corners[corner] = corners[2 * corner];
    const wedges = mesh.wedges && (await session.download(buffers.wedges, new Uint32Array(mesh.wedges.length)));
    return { positions, indices: corners.subarray(0, mesh.indices.length), wedges };
  }

  release(): void {
    for (const buffer of Object.values(this.buffers)) this.session.free(buffer);
    this.scan.release();
  }

  /** A counting sort by cell, which also drops the vertices that are gone from the live list. */
  private async cut(): Promise<void> {
    const { session, buffers, random, patchVertices } = this;
    const side = 2 ** gridBitsFor(this.live);
    const grid = { cellsPerUnit: side / this.extent, gridShift: vec3(() => side * random()), gridMask: side - 1 };
    this.params = { ...this.params, ...grid, patchVertices, patchOrder: Math.floor(random() * 2 ** 16) };
    session.clear(buffers.cells, 4 * side ** 3);
    this.dispatch('countCells', 0, this.listed);
    this.scan.encode(buffers.cells, side ** 3);
    this.dispatch('assignPatches', 0, this.listed);
    this.params = { ...this.params, live: this.params.nextLive, nextLive: this.params.live };
    this.listed = this.live;
    await this.paced('lockBorders', this.listed);
  }

  private readSeeds(): Promise<Uint32Array> {
    if (this.isStarted) this.dispatch('packResults', 0, this.vertexCount);
    return this.session.download(this.buffers.seeds, new Uint32Array(4 * this.vertexCount));
  }

  private dispatch(which: EntryPoint, first: number, count: number, itemsPerGroup = GROUP_SIZE): void {
    const { kernel, buffers } = kernelFor(which, this.features);
    const bound = Object.fromEntries(buffers.map((name) => [name, this.buffers[name]]));
    this.session.dispatch(kernel, Math.ceil(count / itemsPerGroup), bound, {
      ...this.params,
      first,
      end: first + count,
    });
  }

  private paced(which: EntryPoint, count: number, itemsPerGroup = GROUP_SIZE): Promise<void> {
    const pacer = this.pacers.get(which) ?? new Pacer(32 * itemsPerGroup ** 1.5, MAX_GROUPS * itemsPerGroup);
    this.pacers.set(which, pacer);
    return this.session.paced(
      pacer,
      count,
      (first, items) => this.dispatch(which, first, items, itemsPerGroup),
      this.advance,
    );
  }
}

/** The bounds without outlying vertices, which would squeeze all the others into a few cells. Those wrap round the grid. */
function bulkBounds(positions: Float32Array): Bounds {
  const step = positions.length / 3 / BOUNDS_SAMPLES;
  const sorted = [0, 1, 2].map((axis) =>
    new Float32Array(BOUNDS_SAMPLES).map((_, i) => positions[3 * Math.floor(i * step) + axis]).sort(),
  );
  const [low, high] = [0.05, 0.95].map((share) => vec3((axis) => sorted[axis][Math.floor(share * BOUNDS_SAMPLES)]));
  return {
    min: vec3((axis) => 1.25 * low[axis] - 0.25 * high[axis]),
    max: vec3((axis) => 1.25 * high[axis] - 0.25 * low[axis]),
  };
}

/** A surface fills about as many cells as one side of the grid has. */
function gridBitsFor(vertexCount: number): number {
  return Math.min(MAX_GRID_BITS, Math.max(1, Math.round(Math.log2(vertexCount / VERTICES_PER_CELL) / 2)));
}

/** `Seed` and `Corner` of the kernels. */
function packMesh(mesh: WorkMesh): { seeds: Uint32Array; corners: Uint32Array } {
  const { heads, nexts } = linkCorners(mesh.indices, mesh.positions.length / 3);
  const seeds = new Uint32Array(4 * heads.length);
  const floats = new Float32Array(seeds.buffer);
  for (let vertex = 0; vertex < heads.length; vertex++) {
    for (let axis = 0; axis < 3; axis++) floats[4 * vertex + axis] = mesh.positions[3 * vertex + axis];
    seeds[4 * vertex + 3] = heads[vertex];
  }
  const corners = new Uint32Array(2 * nexts.length);
  for (let corner = 0; corner < nexts.length; corner++) {
    corners[2 * corner] = mesh.indices[corner];
    corners[2 * corner + 1] = nexts[corner];
  }
  return { seeds, corners };
}
