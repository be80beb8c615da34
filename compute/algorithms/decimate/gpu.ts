import { MAX_GROUPS } from '../../gpu/kernel.ts';
import { Pacer } from '../../gpu/pacer.ts';
import { PrefixScan } from '../../gpu/scan.ts';
import type { GpuSession } from '../../gpu/session.ts';
import type { StructValues } from '../../gpu/struct-layout.ts';
import { type CollapseRules, type Collapser, type CostSurvey, MAX_LIVE_KEY, TUNING } from './collapser.ts';
import { type BufferName, type EntryPoint, type Features, kernelFor } from './kernels.ts';
import { PatchGrid } from './patch-grid.ts';
import { at, type DecimateSpace } from './space.ts';
import { FIELD_BYTES, MAX_GPU_VERTICES, uploadMesh, VERTEX_BYTES } from './upload-mesh.ts';
import type { WorkMesh } from './work-mesh.ts';

const GROUP_SIZE = 64;
const RUN_CORNERS = 48;
const PATCH_VERTICES = 2048;
const VERTICES_PER_CELL = 100;
/** Few vertices are doubtful, so their kernel has a thread for each so many. */
const VERTICES_PER_DOUBT = 8;
/** WGSL has no infinity; this is above any length or weight, and its square is still finite. */
const HUGE_LENGTH = 1e18;
const LOCKED_WEIGHT = 1e30;
const [LIST_COUNT, WORK_LIST] = [5, 3];

/** The mesh stays on the device from the first pass to the last, and each pass reads back only its keys. */
export class GpuCollapser implements Collapser {
  private readonly buffers: Record<BufferName, GPUBuffer>;
  private readonly scan: PrefixScan;
  private readonly pacers = new Map<EntryPoint, Pacer>();
  private readonly grid: PatchGrid;
  private readonly vertexCount: number;
  private readonly features: Features;
  private params: StructValues;
  /** The length of the live list, and how many of those the last survey found still there. */
  private listed: number;
  private live = 0;
  /** Triangles, as of the last survey. */
  private removed = -1;
  private readonly keys: Uint32Array;
  private patchVertices = PATCH_VERTICES;

  private constructor(
    private readonly session: GpuSession,
    private readonly space: DecimateSpace,
    private readonly mesh: WorkMesh,
    rules: CollapseRules,
    { seeds, corners }: Record<'seeds' | 'corners', GPUBuffer>,
  ) {
    const vertexCount = mesh.positions.length / 3;
    this.vertexCount = this.listed = vertexCount;
    this.grid = new PatchGrid(mesh.positions, VERTICES_PER_CELL);
    const cellCount = this.grid.sideFor(vertexCount) ** 3;
    const filled = (label: string, content?: ArrayBufferView, bytes = content?.byteLength ?? 0): GPUBuffer => {
      const buffer = session.buffer(label, bytes);
      if (content) session.upload(buffer, content);
      return buffer;
    };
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
      lists: session.buffer('lists', 4 * LIST_COUNT * vertexCount),
      vertices: session.buffer('vertices', VERTEX_BYTES * vertexCount),
      states: session.buffer('states', 32 * vertexCount),
      fields: session.buffer('fields', mesh.channelCount > 0 ? FIELD_BYTES * (mesh.channelCount + 1) * vertexCount : 0),
      marks: session.buffer('marks', 8 * (1 + vertexCount + Math.ceil(vertexCount / PATCH_VERTICES))),
      staleCounts: session.buffer('stale counts', 8),
      cells: session.buffer('cells', 4 * cellCount),
    };
    if (mesh.holds) session.upload(this.buffers.holds, mesh.holds.planes, 4 * vertexCount);
    this.scan = new PrefixScan(session, Math.max(cellCount, runs));
    this.keys = space.room(Uint32Array, vertexCount + 1);
    this.features = {
      CHANNEL_COUNT: mesh.channelCount,
      HAS_WEDGES: Number(mesh.wedges !== undefined),
      HAS_PLANES: Number(mesh.holds !== undefined),
      USES_VOLUME: Number(rules.usesVolume),
    };
    this.params = {
      ...TUNING,
      ...{ live: 0, nextLive: vertexCount, vertexCount, cornerCount: mesh.indices.length, liveCorners: 0 },
      ...{ cellsPerUnit: 0, gridShift: [0, 0, 0], gridMask: 0, patchVertices: 0, patchOrder: 0 },
      ...{ enoughRemoved: 0, threshold: 0, rounds: 0 },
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

  static async start(
    session: GpuSession,
    space: DecimateSpace,
    mesh: WorkMesh,
    rules: CollapseRules,
  ): Promise<GpuCollapser> {
    const collapser = new GpuCollapser(session, space, mesh, rules, await uploadMesh(session, space, mesh));
    collapser.dispatch('listAll', collapser.vertexCount);
    await collapser.paced('startVertices', collapser.vertexCount);
    return collapser;
  }

  async survey(target: number): Promise<CostSurvey> {
    const { session, buffers, listed, mesh } = this;
    this.params = { ...this.params, enoughRemoved: Math.max(0, mesh.indices.length / 3 - target) };
    session.clear(buffers.staleCounts);
    this.dispatch('listStale', listed);
    await this.paced('costStale', listed);
    await this.paced('costDoubtful', Math.ceil(listed / VERTICES_PER_DOUBT));
    this.dispatch('listKeys', listed);
    await session.download(buffers.lists, this.keys.subarray(0, listed + 1), 4 * WORK_LIST * this.vertexCount);
    // An edge much longer than its neighbours may fit only in a larger patch.
    this.patchVertices =
      this.keys[listed] > this.removed ? PATCH_VERTICES : Math.min(2 * this.patchVertices, MAX_GPU_VERTICES);
    this.removed = this.keys[listed];
    this.live = this.space.simd.countKeysUpTo(at(this.keys), listed, MAX_LIVE_KEY);
    return { triangles: mesh.indices.length / 3 - this.removed, keys: this.keys.subarray(0, listed) };
  }

  async collapse(threshold: number, rounds: number): Promise<void> {
    this.params = { ...this.params, threshold, rounds };
    await this.cut();
    await this.paced('collapsePatches', Math.ceil(this.live / this.patchVertices), 1);
  }

  readPatches(): Promise<Uint32Array> {
    this.dispatch('packRegions', this.vertexCount);
    return this.session.download(this.buffers.packed, new Uint32Array(this.vertexCount));
  }

  async finish(): Promise<WorkMesh> {
    const { session, space, buffers, mesh, vertexCount } = this;
    const liveCorners = mesh.indices.length - 3 * this.removed;
    this.params = { ...this.params, liveCorners };
    this.dispatch('packPositions', vertexCount);
    const positions = await session.download(buffers.packed, space.room(Float32Array, 3 * vertexCount));
    const words = (mesh.wedges ? 2 : 1) * liveCorners;
    buffers.packed = session.withRoom(buffers.packed, 4 * words);
    const runs = Math.ceil(mesh.indices.length / RUN_CORNERS);
    this.dispatch('countCorners', runs);
    this.scan.encode(buffers.runStarts, runs);
    this.dispatch('packCorners', runs);
    const corners = await session.download(buffers.packed, space.room(Uint32Array, words));
    const holds = mesh.holds && {
      ...mesh.holds,
      ofVertex: await session.download(buffers.holds, space.room(Uint32Array, vertexCount)),
    };
    for (const buffer of Object.values(buffers)) session.free(buffer);
    this.scan.release();
    return {
      ...mesh,
      positions,
      holds,
      indices: corners.subarray(0, liveCorners),
      wedges: mesh.wedges && corners.subarray(liveCorners),
    };
  }

  /** A counting sort by cell, which also drops the vertices that are gone from the live list. */
  private async cut(): Promise<void> {
    const { session, buffers, grid, patchVertices } = this;
    const cut = grid.nextCut(this.live);
    const cellCount = (cut.gridMask + 1) ** 3;
    this.params = { ...this.params, ...cut, patchVertices, patchOrder: Math.floor(grid.random() * 2 ** 16) };
    const patchesAt = 8 * (1 + this.vertexCount);
    session.clear(buffers.marks, buffers.marks.size - patchesAt, patchesAt);
    session.clear(buffers.cells, 4 * cellCount);
    this.dispatch('countCells', this.listed);
    this.scan.encode(buffers.cells, cellCount);
    this.dispatch('assignPatches', this.listed);
    this.params = { ...this.params, live: this.params.nextLive, nextLive: this.params.live };
    this.listed = this.live;
    await this.paced('lockBorders', this.listed);
  }

  /** Over `count` of `total` items. */
  private dispatch(which: EntryPoint, count: number, first = 0, total = count, itemsPerGroup = GROUP_SIZE): void {
    const { kernel, buffers } = kernelFor(which, this.features, this.session.gpu);
    const bound = Object.fromEntries(buffers.map((name) => [name, this.buffers[name]]));
    this.session.dispatch(kernel, Math.ceil(count / itemsPerGroup), bound, {
      ...this.params,
      first,
      end: first + count,
      total,
    });
  }

  private paced(which: EntryPoint, total: number, itemsPerGroup = GROUP_SIZE): Promise<void> {
    const { job } = this.space;
    const { stage, fraction } = job.progress;
    // Each step of a pacer's growth is a round trip, which on a graphics card takes longer than the kernel.
    const firstBatch = (this.session.gpu.sharesCores ? 32 : 512) * itemsPerGroup ** 1.5;
    const pacer = this.pacers.get(which) ?? new Pacer(firstBatch, MAX_GROUPS * itemsPerGroup);
    this.pacers.set(which, pacer);
    return this.session.paced(
      pacer,
      total,
      (first, count) => this.dispatch(which, count, first, total, itemsPerGroup),
      () => job.advance(stage, fraction),
    );
  }
}
