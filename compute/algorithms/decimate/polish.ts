import { seededRandom } from '../../core/random.ts';
import { add, length, scale, subtract, type Vec3 } from '../../geometry/vector.ts';
import type { Advance } from '../spatial/nearest-triangles.ts';
import type { Deviation, Gap } from './deviation.ts';
import { type Edit, isGone } from './edit.ts';
import type { EditableMesh } from './editable-mesh.ts';

/**
 * As fractions of the worst triangle's error: an edit must get under `least`; a split or a collapse is tried unless
 * another edit gets under `fair`; and once one is under `good`, no other is tried.
 */
const GAIN = { least: 0.985, fair: 0.95, good: 0.9 };
/** Triangles are worked on down to this fraction of the error of one that nothing helps, since they may be in its way. */
const NEAR_STUCK = 0.9;
/** Errors under this fraction of the largest are not told apart. */
const FLOOR = 0.7;
const MIN_TURN_COSINE = 0.3;
/** Fractions of the gap by which a corner is moved, and of the way to a neighbour. */
const PULLS: readonly number[] = [0.6, 0.2];
const SLIDES: readonly number[] = [0.25, 0.07];
const RANDOM_MOVES = 40;
const MAX_FAILED_COLLAPSES = 24;

export interface PolishGoal {
  /** Splits may bring the count up to this. */
  triangles: number;
  /** Whether triangles may be taken from where the shape does not need them. Attributes may need them. */
  mayCollapse: boolean;
  /** Errors under this are left. */
  error: number;
  /** In the units of `Deviation.work`. */
  work: number;
}

/**
 * Lowers a mesh's largest distance from its original by greedy local search: at the worst triangle it moves a corner,
 * flips or collapses an edge, or splits one and pays for that with a collapse elsewhere. No edit makes the mesh cross
 * itself. It ends when nothing helps, or after the work that it is given.
 */
export async function polish(
  mesh: EditableMesh,
  deviation: Deviation,
  goal: PolishGoal,
  advance: Advance,
): Promise<void> {
  const polisher = new Polisher(mesh, deviation, goal);
  const work = (): number => deviation.work + mesh.guard.work;
  const [start, count] = [work(), mesh.triangleCount];
  while (work() - start < goal.work && polisher.step()) await advance((work() - start) / goal.work);
  polisher.refill(count);
}

class Polisher {
  private readonly stuck = new Set<number>();
  private readonly random = seededRandom(1);
  /** Vertices that may be worth collapsing, the likeliest last. */
  private spare: number[] | undefined;
  /** The error of the triangle that is being worked on, the best edit for it so far, and the error after that. */
  private largest = 0;
  private best: Edit | undefined;
  private bestError = 0;

  constructor(
    private readonly mesh: EditableMesh,
    private readonly deviation: Deviation,
    private readonly goal: PolishGoal,
  ) {}

  /** Returns whether there may be more to gain. */
  step(): boolean {
    const { errors } = this.deviation;
    let worst = -1;
    let error = Math.max(this.goal.error, NEAR_STUCK * this.deviation.largestOf([...this.stuck]));
    for (let triangle = 0; triangle < errors.length; triangle++) {
      if (errors[triangle] <= error || this.stuck.has(triangle)) continue;
      worst = triangle;
      error = errors[triangle];
    }
    if (worst < 0) return false;
    this.deviation.work += errors.length / 16;
    this.largest = error;
    if (!this.improve(worst)) this.stuck.add(worst);
    return true;
  }

  /** Halves edges until the mesh has about `count` triangles again, if collapses have left it short. */
  refill(count: number): void {
    const { mesh } = this;
    for (let triangle = 0; triangle < count && mesh.triangleCount + 2 <= count; triangle++) {
      if (isGone(mesh.surface, triangle)) continue;
      const [a, b] = mesh.cornersOf(triangle);
      const middle = this.middleOf(a, b);
      const vertex = this.freeVertexAt(middle);
      const split = vertex === undefined ? undefined : mesh.split(a, b, vertex, middle);
      if (split && this.isSound(split)) this.commit(split);
    }
  }

  private improve(triangle: number): boolean {
    const { mesh, largest } = this;
    const gap = this.deviation.gapOf(triangle);
    const edges = mesh.cornersOf(triangle).map((a, index, corners) => [a, corners[(index + 1) % 3]]);
    const farness = (vertex: number): number => length(subtract(mesh.positionOf(vertex), gap.onMesh));
    const corners = mesh.cornersOf(triangle).sort((a, b) => farness(a) - farness(b));
    const towards = subtract(gap.onOriginal, gap.onMesh);
    this.best = undefined;
    this.bestError = GAIN.least * largest;

    for (const vertex of corners) for (const pull of PULLS) this.considerMove(vertex, scale(towards, pull));
    for (const [a, b] of edges) this.consider(() => mesh.flip(a, b));
    const sliding = corners.filter((vertex) => !mesh.isOnSeam(vertex));
    for (const slide of SLIDES) {
      for (const vertex of sliding) {
        this.considerMove(vertex, scale(subtract(gap.onOriginal, mesh.positionOf(vertex)), slide));
        for (const other of mesh.neighboursOf(vertex))
          if (!this.best) this.considerMove(vertex, scale(this.edge(vertex, other), slide));
      }
    }
    if (this.bestError > GAIN.fair * largest) {
      if (this.splitAt(edges, gap)) return true;
      for (const gone of this.goal.mayCollapse && !this.best ? corners : [])
        for (const kept of mesh.neighboursOf(gone)) this.consider(() => mesh.collapse(kept, gone));
    }
    for (let tries = 0; tries < RANDOM_MOVES && !this.best && sliding.length > 0; tries++) {
      const vertex = this.pick(sliding);
      const slides = [0, 1].map(() =>
        scale(this.edge(vertex, this.pick(mesh.neighboursOf(vertex))), this.random() ** 2 * 0.4),
      );
      this.considerMove(vertex, slides.reduce(add, scale(towards, this.random() - 0.2)));
    }
    if (this.best) this.commit(this.best);
    return this.best !== undefined;
  }

  private considerMove(vertex: number, step: Vec3): void {
    this.consider(() => this.mesh.move(vertex, add(this.mesh.positionOf(vertex), step)));
  }

  /** Returns whether the edit is the best so far. */
  private consider(make: () => Edit | undefined): boolean {
    const edit = this.bestError >= GAIN.good * this.largest && make();
    if (!edit) return false;
    const error = this.deviation.after(edit, FLOOR * this.largest, this.bestError);
    if (error >= this.bestError || !this.isSound(edit)) return false;
    this.best = edit;
    this.bestError = error;
    return true;
  }

  private isSound(edit: Edit): boolean {
    return this.mesh.keepsShape(edit, MIN_TURN_COSINE) && this.mesh.guard.allows(edit);
  }

  /** Makes a split if one is better than the best edit so far, and can be paid for. */
  private splitAt(edges: number[][], gap: Gap): boolean {
    const { mesh, deviation, goal, best, bestError } = this;
    const vertex = this.freeVertexAt(gap.onOriginal);
    if (vertex === undefined) return false;
    let makeBest: (() => Edit | undefined) | undefined;
    for (const [a, b] of edges) {
      const middle = this.middleOf(a, b);
      const lifted = add(middle, scale(subtract(gap.onOriginal, gap.onMesh), 0.5));
      for (const place of [gap.onOriginal, deviation.onOriginal(middle).place, lifted]) {
        const make = (): Edit | undefined => mesh.split(a, b, vertex, place);
        if (this.consider(make)) makeBest = make;
      }
    }
    [this.best, this.bestError] = [best, bestError];
    // Making it again gives the new vertex the planes of this edge, not of the last one tried.
    const split = makeBest?.();
    if (!split) return false;
    if (mesh.triangleCount + split.triangles.length / 2 > goal.triangles) {
      const collapse = goal.mayCollapse && this.spareCollapse(new Set([...split.corners, ...(best?.corners ?? [])]));
      if (!collapse) return false;
      this.commit(collapse);
      if (!mesh.guard.allows(split)) {
        this.commit(collapse);
        return false;
      }
    }
    this.commit(split);
    return true;
  }

  /** A new vertex takes the number of one of the original's nearby, where the search for its attributes will start. */
  private freeVertexAt(place: Vec3): number | undefined {
    const { triangle } = this.deviation.onOriginal(place);
    return this.deviation.original.surface.indices
      .subarray(3 * triangle, 3 * triangle + 3)
      .find((corner) => !this.mesh.hasVertex(corner));
  }

  /** A collapse that leaves well under the largest error, and touches none of `busy`. */
  private spareCollapse(busy: Set<number>): Edit | undefined {
    const { mesh, deviation, largest } = this;
    for (let failures = 0; failures < MAX_FAILED_COLLAPSES; failures++) {
      if (!this.spare?.length && failures === 0) this.spare = this.spareVertices();
      const gone = this.spare?.pop();
      if (gone === undefined) return undefined;
      let [best, limit]: [Edit | undefined, number] = [undefined, GAIN.good * largest];
      for (const kept of mesh.neighboursOf(gone)) {
        for (const place of [undefined, this.middleOf(kept, gone)]) {
          const edit = limit > FLOOR * largest && mesh.collapse(kept, gone, place);
          if (!edit || edit.corners.some((corner) => busy.has(corner))) continue;
          const error = deviation.after(edit, FLOOR * largest, limit);
          if (error < limit && this.isSound(edit)) [best, limit] = [edit, error];
        }
      }
      if (best) return best;
    }
    return undefined;
  }

  /** Ordered by the largest error round them. */
  private spareVertices(): number[] {
    const { surface } = this.mesh;
    const errors = new Map<number, number>();
    for (let corner = 0; corner < surface.indices.length; corner++) {
      const [vertex, triangle] = [surface.indices[corner], (corner / 3) | 0];
      if (!isGone(surface, triangle))
        errors.set(vertex, Math.max(errors.get(vertex) ?? 0, this.deviation.errors[triangle]));
    }
    return [...errors].sort((a, b) => b[1] - a[1]).map(([vertex]) => vertex);
  }

  private commit(edit: Edit): void {
    const { mesh } = this;
    mesh.commit(edit);
    this.deviation.update(edit, 0.5 * FLOOR * this.largest);
    for (const triangle of edit.triangles) {
      this.stuck.delete(triangle);
      if (this.stuck.size === 0 || isGone(mesh.surface, triangle)) continue;
      for (const vertex of mesh.cornersOf(triangle)) for (const other of mesh.fanOf(vertex)) this.stuck.delete(other);
    }
  }

  private edge(from: number, to: number): Vec3 {
    return subtract(this.mesh.positionOf(to), this.mesh.positionOf(from));
  }

  private middleOf(a: number, b: number): Vec3 {
    return add(this.mesh.positionOf(a), scale(this.edge(a, b), 0.5));
  }

  private pick(values: number[]): number {
    return values[Math.floor(this.random() * values.length)];
  }
}
