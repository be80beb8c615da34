import { length, subtract, type Vec3 } from '../../../geometry/vector.ts';
import { USUAL_DETAIL } from '../defaults.ts';
import type { PotentialField } from '../field/field.ts';
import type { Wall } from '../wall.ts';
import type { Strand } from './prune.ts';
import { type Hold, settle, settlePoint } from './settle.ts';

/** A skeleton in the volume's coordinates. Nodes are in order of `details`. */
export interface Sketch {
  points: Vec3[];
  radii: number[];
  details: number[];
  edges: [number, number][];
}

/** A branch joins another where it first comes this near, in voxels, so that the two do not run together. */
const JOINING_GAP = 1.2;

class Assembly {
  readonly points: Vec3[] = [];
  readonly details: number[] = [];
  readonly edges: Sketch['edges'] = [];
  /** By slot: the nodes of the curve that was made from it. */
  private readonly curves = new Map<number, number[]>();
  private readonly junctions = new Map<number, number>();

  constructor(
    private readonly field: PotentialField,
    private readonly wall: Wall | undefined,
  ) {}

  addChain(chain: number[], isRing: boolean): void {
    const points = this.settled(this.pointsOf(chain), isRing ? 'ring' : 'both');
    const junction = (slot: number, point: Vec3): number => {
      const node = this.junctions.get(slot) ?? this.addNode(this.fitted(point), 0);
      this.junctions.set(slot, node);
      return node;
    };
    const [first, last] = [junction(chain[0], points[0]), junction(chain[chain.length - 1], points[points.length - 1])];
    this.link(chain, [first, ...points.slice(1, -1).map((point) => this.addNode(point, 0)), last]);
  }

  addTrunk({ run }: Strand): void {
    const rise = run.reduce((sum, slot, at) => sum + (2 * at + 1 - run.length) * this.field.volume.depthOf(slot), 0);
    // A skeleton that is one line runs from its thick end in every file.
    const start = this.pointsOf(rise > 0 ? run.toReversed() : run);
    const points = run.length === 1 ? [this.fitted(settlePoint(this.field, start[0]))] : this.settled(start, 'free');
    this.link(
      run,
      points.map((point) => this.addNode(point, 0)),
    );
  }

  addBranch({ run, detail, isFromCorner }: Strand): void {
    const parent = this.curves.get(run[run.length - 1]) as number[];
    const start = this.pointsOf(run);
    const base = start[start.length - 1];
    const reach = 3 * this.field.volume.depthAt(base) + 3;
    const foot = this.nearest(parent, base);
    const near = parent.filter((node) => node === foot || this.gap(node, base) < reach);
    const [way, hold] = [[...start, this.points[foot]], isFromCorner ? 'both' : 'last'] as [Vec3[], Hold];
    // Twigs run out to bumps and corners, where there is no middle to find.
    const points = isFromCorner || detail > USUAL_DETAIL ? settle(this.field, way, hold) : this.settled(way, hold);
    let kept = points.length - 1;
    while (kept > 1 && this.gap(this.nearest(near, points[kept - 1]), points[kept - 1]) < JOINING_GAP) kept--;
    const joint = this.nearest(near, points[kept]);
    const nodes = points.slice(0, kept).map((point) => this.addNode(point, detail));
    this.link(run.slice(0, -1), [...nodes, joint]);
  }

  private settled(start: Vec3[], hold: Hold): Vec3[] {
    const points = settle(this.field, start, hold);
    return this.wall?.fit(points, [hold === 'free' || hold === 'last', hold === 'free']) ?? points;
  }

  private fitted(point: Vec3): Vec3 {
    return this.wall?.fitPoint(point) ?? point;
  }

  private pointsOf(run: number[]): Vec3[] {
    return run.map((slot) => this.field.volume.pointOf(slot));
  }

  private gap(node: number, point: Vec3): number {
    return length(subtract(this.points[node], point));
  }

  private nearest(nodes: number[], point: Vec3): number {
    return nodes.reduce((a, b) => (this.gap(b, point) < this.gap(a, point) ? b : a));
  }

  private addNode(point: Vec3, detail: number): number {
    this.details.push(detail);
    return this.points.push(point) - 1;
  }

  private link(run: number[], nodes: number[]): void {
    for (let i = 1; i < nodes.length; i++) this.edges.push([nodes[i - 1], nodes[i]]);
    for (const slot of run) this.curves.set(slot, nodes);
  }
}

/** Settles each curve before those that hang on it, so that a hidden twig leaves no kink in its branch. */
export async function assemble(
  field: PotentialField,
  wall: Wall | undefined,
  chains: number[][],
  strands: Strand[],
  advance: (fraction: number) => Promise<void>,
): Promise<Sketch> {
  const assembly = new Assembly(field, wall);
  const meetings = new Map<number, number>();
  for (const chain of chains)
    for (const slot of [chain[0], chain[chain.length - 1]]) meetings.set(slot, (meetings.get(slot) ?? 0) + 1);
  const total = chains.length + strands.length;
  for (const [index, chain] of chains.entries()) {
    assembly.addChain(chain, meetings.get(chain[0]) === 2);
    await advance(index / total);
  }
  for (const [index, strand] of strands.entries()) {
    if (strand.isTrunk) assembly.addTrunk(strand);
    else assembly.addBranch(strand);
    await advance((chains.length + index) / total);
  }
  const { points, details, edges } = assembly;
  return { points, details, edges, radii: points.map((point) => (wall ?? field.volume).radiusAt(point)) };
}
