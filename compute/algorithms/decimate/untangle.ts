import { seededRandom } from '../../core/random.ts';
import { add, dot, length, normalize, scale, subtract, type Vec3, vectorAt } from '../../geometry/vector.ts';
import type { Advance } from '../spatial/nearest-triangles.ts';
import { CrossingTest } from '../spatial/triangle-crossing.ts';
import { type Edit, isGone, swapEdit } from './edit.ts';
import type { EditableMesh } from './editable-mesh.ts';

/** Fractions of the way to a neighbour, and of the reach along the normal. */
const SLIDES: readonly number[] = [0.15, 0.5];
const LIFTS: readonly number[] = [0.1, -0.1, 0.35, -0.35, 0.99, -0.99];
/** A slide along the surface counts as a move off it by this fraction of its length. */
const SLIDE_SHIFT = 0.05;
/** The random moves that may be tried on one knot, and for each pair that there was. */
const SHAKES = { knot: 3000, pair: 100 };
/** Shaking may go this many times as far as the reach. */
const SHAKE_REACH = 2;
/** Triangles whose normals sum to less than this fraction of their area have no side that is up. */
const FOLDED = 0.7;

export interface UntangleLimits {
  /** Where the vertices were before they were fitted. Going back is often all that it takes. */
  earlier: Float32Array;
  /** How far an edit may move the surface. */
  reach: number;
  /** Collapses may bring the count down to this. */
  leastTriangles: number;
}

type Pair = [number, number];

/**
 * Parts crossing pairs of triangles, each by the least move, flip or collapse at its corners that lowers the number of
 * crossings there. A knot that no one edit loosens is shaken: seeded random moves that leave no more crossings.
 * Returns whether all were parted. The cost is linear in the pairs.
 */
export async function untangle(
  mesh: EditableMesh,
  pairs: Uint32Array,
  limits: UntangleLimits,
  advance: Advance,
): Promise<boolean> {
  const untangler = new Untangler(mesh, limits);
  const pending = Array.from({ length: pairs.length / 2 }, (_, pair): Pair => [pairs[2 * pair], pairs[2 * pair + 1]]);
  let shakesLeft = SHAKES.knot + SHAKES.pair * pending.length;
  for (const [index, first] of pending.entries()) {
    // An edit may part one pair and leave another in its place, so a knot is all that has come of the first.
    let knot = untangler.stillCrossing([first]);
    for (let shakes = 0, mayEdit = true; knot.length > 0; ) {
      if (shakes % 64 === 0) await advance(index / pending.length);
      const edit: Edit | undefined = mayEdit ? untangler.leastEdit(knot[0]) : undefined;
      mayEdit = edit !== undefined;
      if (!edit && (++shakes > SHAKES.knot || shakesLeft-- === 0)) return false;
      const made = edit ?? untangler.shake(knot);
      if (made) knot = untangler.stillCrossing([...knot, ...untangler.commit(made)]);
    }
  }
  return true;
}

class Untangler {
  private readonly test: CrossingTest;
  private readonly random = seededRandom(1);
  /** Of the vertices that have been shaken. */
  private readonly starts = new Map<number, Vec3>();

  constructor(
    private readonly mesh: EditableMesh,
    private readonly limits: UntangleLimits,
  ) {
    this.test = new CrossingTest(mesh.surface, true);
  }

  stillCrossing(pairs: Pair[]): Pair[] {
    const { surface } = this.mesh;
    const ordered = pairs.map(([a, b]): Pair => [Math.min(a, b), Math.max(a, b)]);
    return [...new Map(ordered.map((pair) => [pair.join(), pair])).values()].filter(
      ([a, b]) => !isGone(surface, a) && !isGone(surface, b) && this.test.crosses(a, b),
    );
  }

  /** Makes the edit, and returns the pairs that cross now and did not before. */
  commit(edit: Edit): Pair[] {
    const { guard } = this.mesh;
    const pairs = (): Pair[] =>
      edit.triangles.flatMap((triangle) =>
        guard.crossings([triangle]) > 0 ? guard.obstacles.map((other): Pair => [triangle, other]) : [],
      );
    if (guard.crossingsAfter(edit) === 0) {
      this.mesh.commit(edit);
      return [];
    }
    const before = new Set(pairs().map(String));
    this.mesh.commit(edit);
    return pairs().filter((pair) => !before.has(String(pair)));
  }

  leastEdit(pair: Pair): Edit | undefined {
    const { mesh } = this;
    const offers = [
      ...this.cornersOf([pair]).flatMap((vertex) => this.editsAt(vertex)),
      ...pair.flatMap((triangle) => this.flipsOf(triangle)),
    ];
    const counts = new Map<number[], number>();
    for (const { make } of offers.filter(({ shift }) => shift <= this.limits.reach).sort((a, b) => a.rank - b.rank)) {
      const edit = make();
      if (!edit) continue;
      const before = counts.get(edit.triangles) ?? mesh.guard.crossings(edit.triangles);
      counts.set(edit.triangles, before);
      if (mesh.guard.crossingsAfter(edit) < before && this.foldsNothing(edit)) return edit;
    }
    return undefined;
  }

  shake(knot: Pair[]): Edit | undefined {
    const { mesh, random, starts } = this;
    const pick = (values: number[]): number => values[Math.floor(random() * values.length)];
    const vertex = pick(this.cornersOf(knot));
    const from = mesh.positionOf(vertex);
    const start = starts.get(vertex) ?? from;
    starts.set(vertex, start);
    const reach = SHAKE_REACH * this.limits.reach;
    const slide = scale(
      subtract(mesh.positionOf(pick(mesh.neighboursOf(vertex))), from),
      mesh.isOnSeam(vertex) ? 0 : random() ** 2 * (random() - 0.3),
    );
    const lift = scale(normalize(mesh.normalOf(pick(mesh.fanOf(vertex)))), reach * (2 * random() - 1) ** 3);
    const place = add(from, add(slide, lift));
    if (!(this.shiftOf(vertex, subtract(place, start)) <= reach)) return undefined;
    const edit = mesh.move(vertex, place);
    return edit && mesh.guard.allows(edit) && this.foldsNothing(edit) ? edit : undefined;
  }

  private cornersOf(pairs: Pair[]): number[] {
    return [...new Set(pairs.flat().flatMap((triangle) => this.mesh.cornersOf(triangle)))];
  }

  /** How far the surface round a vertex moves with a step of it. */
  private shiftOf(vertex: number, step: Vec3, normals = this.normalsAt(vertex)): number {
    return normals.reduce(
      (most, normal) => Math.max(most, Math.abs(dot(normal, step)) || 0),
      SLIDE_SHIFT * length(step),
    );
  }

  private normalsAt(vertex: number): Vec3[] {
    return this.mesh.fanOf(vertex).map((triangle) => normalize(this.mesh.normalOf(triangle)));
  }

  private editsAt(vertex: number): Offer[] {
    const { mesh } = this;
    const { earlier, reach, leastTriangles } = this.limits;
    const from = mesh.positionOf(vertex);
    const normals = this.normalsAt(vertex);
    const edges = mesh.neighboursOf(vertex).map((other) => ({ other, edge: subtract(mesh.positionOf(other), from) }));
    const back = subtract(vectorAt(earlier, vertex), from);
    const steps = [
      back,
      scale(back, 0.5),
      ...LIFTS.map((lift) => scale(normalize(normals.reduce(add)), lift * reach)),
      ...(mesh.isOnSeam(vertex) ? [] : edges.flatMap(({ edge }) => SLIDES.map((slide) => scale(edge, slide)))),
    ];
    const moves = steps
      .filter((step) => length(step) > 0)
      .map((step) => {
        const shift = this.shiftOf(vertex, step, normals);
        return { shift, rank: shift, make: () => mesh.move(vertex, add(from, step)) };
      });
    const collapses = (mesh.triangleCount - 2 >= leastTriangles ? edges : []).map(({ other, edge }) => {
      const shift = this.shiftOf(vertex, edge, normals);
      return { shift, rank: shift + reach / 4, make: () => mesh.collapse(other, vertex) };
    });
    return [...moves, ...collapses];
  }

  private flipsOf(triangle: number): Offer[] {
    const { mesh } = this;
    return mesh.cornersOf(triangle).flatMap((a, index, corners) => {
      const b = corners[(index + 1) % 3];
      const edit = mesh.flip(a, b);
      if (!edit) return [];
      const [c, d] = new Set(edit.corners.filter((vertex) => vertex !== a && vertex !== b));
      const diagonal = subtract(mesh.positionOf(c), mesh.positionOf(d));
      const shift = Math.min(...edit.triangles.map((old) => Math.abs(dot(normalize(mesh.normalOf(old)), diagonal))));
      return [{ shift, rank: shift, make: () => edit }];
    });
  }

  /** A tangle often has a triangle upside down, so one may turn over, but only to face as those round it do. */
  private foldsNothing(edit: Edit): boolean {
    const { mesh } = this;
    if (mesh.keepsShape(edit, 0.25)) return true;
    if (!mesh.keepsShape(edit, -1)) return false;
    const normals = (): Vec3[] => edit.triangles.map((triangle) => mesh.normalOf(triangle));
    const sum = normals().reduce(add);
    if (length(sum) < FOLDED * normals().reduce((area, normal) => area + length(normal), 0)) return true;
    swapEdit(mesh.surface, edit);
    const isUpright = normals().every((normal) => dot(normal, sum) >= 0);
    swapEdit(mesh.surface, edit);
    return isUpright;
  }
}

/** An edit that may be tried: how far it moves the surface, and its place in the order of trial. */
interface Offer {
  shift: number;
  rank: number;
  make: () => Edit | undefined;
}
