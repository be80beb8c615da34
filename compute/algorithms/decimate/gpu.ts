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
  type CostSurvey,
  surveyOf,
  TUNING,
  type WorkMesh,
} from './collapser.ts';
import { type BufferName, type EntryPoint, type Features, kernelFor } from './kernels.ts';
import { uploadMesh } from './upload-mesh.ts';

/** A claim has 22 bits for its vertex, and one dispatch must reach every vertex. */
export const MAX_GPU_VERTICES = 4_000_000;
export const VERTEX_BYTES = 64;
export const FIELD_BYTES = 16;

const GROUP_SIZE = 64;
const RUN_CORNERS = 48;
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
  private liveCorners: number;
  private readonly keys: Uint32Array;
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
    const { seeds, corners } = uploadMesh(session, mesh);
    const runs = Math.ceil(mesh.indices.length / RUN_CORNERS);
    this.buffers = {
      seeds,
      corners,
      // The seeds are not needed once the vertices have started.
      packed: seeds,
      runStarts: session.buffer('run starts', 4 * runs),
      wedges: filled('wedges', mesh.wedges),
      channels: filled('channels', mesh.channels),
      weights: filled(
        'weights',
        mesh.weights?.map((weight) => Math.min(weight, 2 * LOCKED_WEIGHT)),
      ),
      holds: filled('holds', mesh.holds?.ofVertex, mesh.holds && 4 * vertexCount + mesh.holds.planes.byteLength),
      lists: filled('lists', sequence(vertexCount), 4 * LIST_COUNT * vertexCount),
      vertices: session.buffer('vertices', VERTEX_BYTES * vertexCount),
      states: session.buffer('states', 32 * vertexCount),
      fields: session.buffer('fields', mesh.channelCount > 0 ? FIELD_BYTES * (mesh.channelCount + 1) * vertexCount : 0),
      tallies: session.buffer('tallies', 12 + 8 * Math.ceil(vertexCount / PATCH_VERTICES)),
      cells: session.buffer('cells', 4 * cellCount),
    };
    if (mesh.holds) session.upload(this.buffers.holds, mesh.holds.planes, 4 * vertexCount);
    this.scan = new PrefixScan(session, Math.max(cellCount, runs));
    this.keys = new Uint32Array(vertexCount);
    this.liveCorners = mesh.indices.length;
    this.features = {
      CHANNEL_COUNT: mesh.channelCount,
      HAS_WEDGES: Number(mesh.wedges !== undefined),
      HAS_PLANES: Number(mesh.holds !== undefined),
      USES_VOLUME: Number(rules.usesVolume),
    };
    this.params = {
      ...TUNING,
      ...{ live: 0, nextLive: vertexCount, vertexCount, cornerCount: mesh.indices.length, gridLow: bounds.min },
      ...{
        cellsPerUnit: 0,
        gridShift: [0, 0, 0],
        gridMask: 0,
        patchVertices: 0,
        patchOrder: 0,
        threshold: 0,
        rounds: 0,
      },
      isRough: Number(rules.isRough === true),
      hasWeights: Number(mesh.weights !== undefined),
      locksBorders: Number(rules.locksBorders),
      facingRelief: rules.facingRelief,
      tipWeight: rules.tipWeight,
      midpointPull: rules.midpointPull,
      maxEdge: Math.min(rules.maxEdge, HUGE_LENGTH),
      maxDeviation: Math.min(rules.maxDeviation, Math.sqrt(HUGE_LENGTH)),
    };
  }

  async survey(): Promise<CostSurvey> {
    const { session, buffers, listed } = this;
    if (!this.isStarted) await this.paced('startVertices', listed);
    this.isStarted = true;
    session.clear(buffers.tallies);
    this.dispatch('listStale', 0, listed);
    const [stale, doubtful] = await session.download(buffers.tallies, new Uint32Array(2), 4);
    await this.paced('costStale', stale);
    await this.paced('costDoubtful', doubtful);
    this.dispatch('listKeys', 0, listed);
    const survey = surveyOf(
      await session.download(buffers.lists, this.keys.subarray(0, listed), 4 * WORK_LIST * this.vertexCount),
    );
    this.live = survey.live;
    return survey;
  }

  async collapse(threshold: number, rounds: number): Promise<number> {
    this.params = { ...this.params, threshold, rounds };
    await this.cut();
    await this.paced('collapsePatches', Math.ceil(this.live / this.patchVertices), 1);
    const [removed] = await this.session.download(this.buffers.tallies, new Uint32Array(1));
    this.liveCorners -= 3 * removed;
    // An edge much longer than its neighbours may fit only in a larger patch.
    this.patchVertices = removed > 0 ? PATCH_VERTICES : Math.min(2 * this.patchVertices, MAX_GPU_VERTICES);
    return removed;
  }

  readPatches(): Promise<Uint32Array> {
    this.dispatch('packRegions', 0, this.vertexCount);
    return this.session.download(this.buffers.packed, new Uint32Array(this.vertexCount));
  }

  async read(): Promise<Collapsed> {
    const { session, buffers, mesh, liveCorners } = this;
    if (!this.isStarted) return mesh;
    this.dispatch('packPositions', 0, this.vertexCount);
    const positions = await session.download(buffers.packed, new Float32Array(mesh.positions.length));
    const words = (mesh.wedges ? 2 : 1) * liveCorners;
    buffers.packed = session.withRoom(buffers.packed, 4 * words);
    const runs = Math.ceil(mesh.indices.length / RUN_CORNERS);
    this.dispatch('countCorners', 0, runs);
    this.scan.encode(buffers.runStarts, runs);
    this.dispatch('packCorners', 0, runs);
    const packed = await session.download(buffers.packed, new Uint32Array(words));
    const held = mesh.holds && (await session.download(buffers.holds, new Uint32Array(this.vertexCount)));
    return {
      positions,
      held,
      indices: packed.subarray(0, liveCorners),
      wedges: mesh.wedges && packed.subarray(liveCorners),
    };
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

  private dispatch(which: EntryPoint, first: number, count: number, itemsPerGroup = GROUP_SIZE): void {
    const { kernel, buffers } = kernelFor(which, this.features, this.session.gpu.offers('subgroups'));
    const bound = Object.fromEntries(buffers.map((name) => [name, this.buffers[name]]));
    this.session.dispatch(kernel, Math.ceil(count / itemsPerGroup), bound, {
      ...this.params,
      liveCorners: this.liveCorners,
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
  const [low, high] = [0.05, 0.95].map((fraction) =>
    vec3((axis) => sorted[axis][Math.floor(fraction * BOUNDS_SAMPLES)]),
  );
  return {
    min: vec3((axis) => 1.25 * low[axis] - 0.25 * high[axis]),
    max: vec3((axis) => 1.25 * high[axis] - 0.25 * low[axis]),
  };
}

/** A surface fills about as many cells as one side of the grid has. */
function gridBitsFor(vertexCount: number): number {
  return Math.min(MAX_GRID_BITS, Math.max(1, Math.round(Math.log2(vertexCount / VERTICES_PER_CELL) / 2)));
}
