import type { CollapseRules, Collapser, CostSurvey } from './collapser.ts';
import { PatchGrid } from './patch-grid.ts';
import { at, type DecimateSpace, LIGHT_GRAIN, totalOf } from './space.ts';
import { bindCopy, remainsOf, type WorkMesh } from './work-mesh.ts';

const [STATE_WORDS, QUADRIC_WORDS, FIELD_WORDS] = [4, 16, 4];
const VERTICES_PER_RANGE = 4096;
/** A guarded collapse takes ten times as long as another. */
const GUARDED_PER_RANGE = 512;
/** Patches are as large as leaves this many, since their borders wait; and within these powers of two. */
const PATCHES = { wanted: 24, leastBits: 12, mostBits: 14 };
const VERTICES_PER_CELL = 400;
/** With fewer proposals than this, one thread takes the whole mesh. */
const LEAST_CUT_CANDIDATES = 6000;
/** So it does after a pass that removed fewer triangles than this for each, since a hub may fit in no patch. */
const STALLED = 0.1;

/** Each thread takes a patch at a time, in which it needs no claims. It lasts as long as the scope that it is made in. */
export class CpuCollapser implements Collapser {
  private readonly keys: Uint32Array;
  private grid: PatchGrid | undefined;
  private liveCount: number;
  private triangles: number;
  private hasStalled = false;

  private constructor(
    private readonly space: DecimateSpace,
    private readonly copy: WorkMesh,
    private readonly isGuarded: boolean,
  ) {
    this.liveCount = copy.positions.length / 3;
    this.triangles = copy.indices.length / 3;
    this.keys = space.room(Uint32Array, this.liveCount);
  }

  /** With `avoidsCrossings`, a guard must have been started. */
  static async start(space: DecimateSpace, mesh: WorkMesh, rules: CollapseRules): Promise<CpuCollapser> {
    space.startThreads('collapse');
    const { channelCount, weights } = mesh;
    const count = mesh.positions.length / 3;
    const collapser = new CpuCollapser(space, await bindCopy(space, mesh), rules.avoidsCrossings === true);
    const live = space.room(Uint32Array, count);
    const { avoidsCrossings, isRough, ...numbers } = rules;
    space.bind({
      ...numbers,
      ...(!avoidsCrossings && { guarded: 0 }),
      isRough,
      live,
      liveKeys: collapser.keys,
      candidates: space.room(Uint32Array, count),
      states: space.room(Uint32Array, STATE_WORDS * count),
      quadrics: space.room(Float32Array, QUADRIC_WORDS * count),
      channelCount,
      channels: space.inHeap(mesh.channels),
      fields: space.filled(Float32Array, channelCount > 0 ? FIELD_WORDS * (channelCount + 1) * count : 0),
      weights: weights && space.copy(weights),
    });
    await space.inParallel('startVertices', count, VERTICES_PER_RANGE, at(live));
    return collapser;
  }

  async survey(target: number): Promise<CostSurvey> {
    const { space, triangles } = this;
    if (triangles > target) {
      if (this.isGuarded) await space.inTurn(this.liveCount, GUARDED_PER_RANGE, space.simd.surveyLive);
      else await space.inParallel('surveyLive', this.liveCount, VERTICES_PER_RANGE);
      this.liveCount = space.simd.dropDead(this.liveCount);
    }
    return { triangles, keys: this.keys.subarray(0, this.liveCount) };
  }

  async collapse(threshold: number, rounds: number): Promise<void> {
    const candidates = this.space.simd.countKeysUpTo(at(this.keys), this.liveCount, threshold);
    const isCut = candidates >= LEAST_CUT_CANDIDATES && !this.isGuarded && !this.hasStalled;
    const removed = await (isCut ? this.collapsePatches(threshold, rounds) : this.collapseWhole(threshold, rounds));
    this.hasStalled = isCut && removed < STALLED * candidates;
    this.triangles -= removed;
  }

  readPatches(): Promise<Uint32Array> {
    return this.space.scoped(() => {
      const patches = this.space.room(Uint32Array, this.keys.length);
      this.space.simd.notePatches(patches.length, at(patches));
      return patches.slice();
    });
  }

  async finish(): Promise<WorkMesh> {
    return remainsOf(this.space, this.copy);
  }

  private async collapseWhole(threshold: number, rounds: number): Promise<number> {
    const { space } = this;
    const count = space.simd.listCandidates(this.liveCount, threshold);
    let removed = 0;
    for (let round = 0; round < rounds; round++) {
      await space.inTurn(count, this.isGuarded ? GUARDED_PER_RANGE : VERTICES_PER_RANGE, (first, end) => {
        removed += space.simd.collapseRound(first, end, threshold, round, rounds, 2 * count - removed, false);
      });
    }
    return removed;
  }

  private collapsePatches(threshold: number, rounds: number): Promise<number> {
    const { space, liveCount } = this;
    this.grid ??= new PatchGrid(this.copy.positions, VERTICES_PER_CELL);
    const { cellsPerUnit, gridShift, gridMask } = this.grid.nextCut(liveCount);
    const bits = Math.min(
      PATCHES.mostBits,
      Math.max(PATCHES.leastBits, Math.round(Math.log2(liveCount / PATCHES.wanted))),
    );
    const patches = (liveCount >> bits) + 1;
    return space.scoped(async () => {
      const [cells, counts] = [space.room(Uint32Array, liveCount), space.filled(Uint32Array, (gridMask + 1) ** 3)];
      space.bind({ patchRuns: space.filled(Uint32Array, 2 * patches) });
      await space.inParallel('findCells', liveCount, LIGHT_GRAIN, at(cells), cellsPerUnit, ...gridShift, gridMask);
      space.simd.cutPatches(liveCount, at(cells), at(counts), counts.length, bits, threshold);
      return totalOf(await space.inParallel('collapsePatches', patches, 1, threshold, rounds));
    });
  }
}
