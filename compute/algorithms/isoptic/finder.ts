import type { MeshData } from '../../geometry/mesh.ts';
import type { ComputeContext } from '../context.ts';
import type { Subject } from '../solid-angle/meter.ts';
import { Bvh } from '../spatial/bvh.ts';
import { AngleGap, type Goal } from './level.ts';
import { sphereOfDirections } from './rays.ts';
import { type Found, type Search, searchSurface } from './search.ts';
import { anglesAt, isDense, isIntricate, PLACING_FRACTION, STAND_IN_FRACTION, StandIns } from './stand-in.ts';

/** The probes are the vertices of a surface with this many steps to the search radius. */
const PROBE_STEPS = 6;
/** Before those, 56 probes at the search radius, where the error is about half as large. */
const [FAR_CUTS, FAR_UNDERSTATEMENT] = [3, 2];
const SPOT_CHECKS = 400;
/** Of the object's radius. From nearer than this a lost detail matters from few places, so every vertex is checked. */
const CLOSE_RANGE = 0.15;
/** Of the tolerance. Spot checks that use more suggest that some other vertex uses all. */
const SPOT_CHECK_FRACTION = 0.85;

interface Probes {
  probes: ArrayLike<number>;
  truths: Float64Array;
}

/** Finds the isoptic surfaces of one mesh, round a reduced copy of it where that is good enough. */
export class Finder {
  evaluations = 0;
  float64Evaluations = 0;
  private readonly standIns: StandIns | undefined;
  private bvh: Bvh | undefined;

  constructor(
    private readonly context: ComputeContext,
    mesh: MeshData,
    private readonly original: Subject,
    mayDecimate: boolean,
  ) {
    if (mayDecimate && isDense(mesh) && !isIntricate(original)) this.standIns = new StandIns(context, mesh);
  }

  /** `searched` is the original, or the copy that stood in for it. */
  find(goal: Goal, search: Search, step: number): Promise<Found & { searched: Subject }> {
    return this.withLevel(this.original, goal, async (exact) => {
      const standIn = this.standIns && (await this.chooseStandIn(this.standIns, exact));
      if (standIn) {
        const tighter = { ...goal, tolerance: PLACING_FRACTION * goal.tolerance };
        const found = await this.withLevel(standIn, tighter, (level) => this.search(level, search, step));
        if (await this.context.clock.time('check', () => this.passes(exact, found)))
          return { ...found, searched: standIn };
      }
      return { ...(await this.search(exact, search, step)), searched: this.original };
    });
  }

  isNearObject(positions: Float32Array, vertex: number, reach: number): boolean {
    this.bvh ??= new Bvh(this.original.surface);
    return this.bvh.isWithin(positions[3 * vertex], positions[3 * vertex + 1], positions[3 * vertex + 2], reach);
  }

  private search(level: AngleGap, search: Search, step: number): Promise<Found> {
    return this.context.clock.time('search', () => searchSurface(level, search, step));
  }

  private async withLevel<T>(subject: Subject, goal: Goal, work: (level: AngleGap) => Promise<T>): Promise<T> {
    const level = new AngleGap(this.context, subject, goal);
    const result = await work(level);
    this.evaluations += level.meter.evaluations;
    this.float64Evaluations += level.meter.float64Evaluations;
    level.meter.release();
    return result;
  }

  private async chooseStandIn(standIns: StandIns, exact: AngleGap): Promise<Subject | undefined> {
    const { goal } = exact;
    const { clock } = this.context;
    const errorAt = async (standIn: Subject, { probes, truths }: Probes): Promise<number> => {
      const angles = await this.withLevel(standIn, goal, (level) => clock.time('check', () => anglesAt(level, probes)));
      const error = angles.reduce((most, angle, probe) => Math.max(most, Math.abs(angle - truths[probe])), 0);
      return error / (STAND_IN_FRACTION * goal.tolerance);
    };
    const measured = async (probes: ArrayLike<number>): Promise<Probes> => ({
      probes,
      truths: await clock.time('check', () => anglesAt(exact, probes)),
    });
    // Errors are smaller from the search radius than from the surface, and places there need no search.
    const { directions } = sphereOfDirections(FAR_CUTS);
    const far = await measured(directions.map((along, at) => exact.centre[at % 3] + exact.reach * along));
    let near: Probes | undefined;
    return standIns.choose(async (standIn) => {
      const least = await errorAt(standIn, far);
      if (least > 1) return FAR_UNDERSTATEMENT * least;
      near ??= await this.withLevel(standIn, goal, async (level) =>
        measured((await this.search(level, 'auto', level.reach / PROBE_STEPS)).positions),
      );
      return near.probes.length === 0 ? Infinity : errorAt(standIn, near);
    });
  }

  private async passes(exact: AngleGap, { positions }: Found): Promise<boolean> {
    const skip = Math.ceil(positions.length / 3 / SPOT_CHECKS);
    const checked: number[] = [];
    for (let vertex = 0; 3 * vertex < positions.length; vertex++) {
      if (vertex % skip === 0 || this.isNearObject(positions, vertex, CLOSE_RANGE * this.original.radius))
        checked.push(...positions.subarray(3 * vertex, 3 * vertex + 3));
    }
    const { angle, tolerance } = exact.goal;
    return (await anglesAt(exact, checked)).every(
      (truth) => Math.abs(truth - angle) <= SPOT_CHECK_FRACTION * tolerance,
    );
  }
}
