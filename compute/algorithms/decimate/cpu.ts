import { sequence } from '../../geometry/records.ts';
import {
  type Collapsed,
  type CollapseRules,
  type Collapser,
  type CostSurvey,
  DEAD_KEY,
  STALE_KEY,
  surveyOf,
  type WorkMesh,
} from './collapser.ts';
import type { BatchGuard } from './cpu/batch-guard.ts';
import { forgetRefusals, tryCollapse, updateCosts } from './cpu/collapse.ts';
import { startVertex } from './cpu/start.ts';
import { CollapseState } from './cpu/state.ts';

const VERTICES_PER_PAUSE = 8192;
/** Each round opens the threshold by this much of a key, which is a factor of the square root of two in cost. */
const ROUND_STEP = 2 ** 22;

/** The kernels' rules on one thread, which needs neither patches nor claims. */
export class CpuCollapser implements Collapser {
  private readonly state: CollapseState;
  private live: Uint32Array;
  private isStarted = false;

  constructor(
    mesh: WorkMesh,
    rules: CollapseRules,
    private readonly advance: () => Promise<void>,
    guard?: BatchGuard,
  ) {
    this.state = new CollapseState(mesh, rules, guard);
    this.live = sequence(mesh.positions.length / 3);
  }

  async survey(): Promise<CostSurvey> {
    const { state } = this;
    const { keys } = state;
    if (!this.isStarted) await this.forEach(this.live, (vertex) => startVertex(state, vertex));
    this.isStarted = true;
    let count = 0;
    const liveKeys = new Uint32Array(this.live.length);
    await this.forEach(this.live, (vertex) => {
      // What stood in a vertex's way need not have been its neighbour, and may be gone.
      if (state.guard && state.floors[vertex] > 0) forgetRefusals(state, vertex);
      if (keys[vertex] === STALE_KEY) updateCosts(state, vertex);
      if (keys[vertex] === DEAD_KEY) return;
      liveKeys[count] = keys[vertex];
      this.live[count++] = vertex;
    });
    this.live = this.live.subarray(0, count);
    return surveyOf(liveKeys.subarray(0, count));
  }

  async collapse(threshold: number, rounds: number): Promise<number> {
    const { state } = this;
    const { keys } = state;
    const candidates = this.live.filter((vertex) => keys[vertex] <= threshold);
    let removed = 0;
    for (let round = rounds - 1; round >= 0; round--) {
      const limit = threshold - Math.max(0, round - 1) * ROUND_STEP;
      await this.forEach(candidates, (vertex) => {
        if (keys[vertex] === STALE_KEY && rounds > 1) updateCosts(state, vertex);
        if (keys[vertex] <= limit) removed += tryCollapse(state, vertex);
      });
    }
    return removed;
  }

  async readPatches(): Promise<Uint32Array> {
    return new Uint32Array(this.state.keys.length);
  }

  async read(): Promise<Collapsed> {
    const { positions, vertexAt, wedges, held } = this.state;
    let count = 0;
    for (let corner = 0; corner < vertexAt.length; corner++) {
      if (vertexAt[corner] < 0) continue;
      if (wedges) wedges[count] = wedges[corner];
      vertexAt[count++] = vertexAt[corner];
    }
    return { positions, indices: new Uint32Array(vertexAt.buffer, 0, count), wedges: wedges?.subarray(0, count), held };
  }

  release(): void {}

  private async forEach(vertices: Uint32Array, visit: (vertex: number) => void): Promise<void> {
    const visitRun = (first: number, end: number): void => {
      for (let i = first; i < end; i++) visit(vertices[i]);
    };
    for (let first = 0; first < vertices.length; first += VERTICES_PER_PAUSE) {
      visitRun(first, Math.min(vertices.length, first + VERTICES_PER_PAUSE));
      await this.advance();
    }
  }
}
