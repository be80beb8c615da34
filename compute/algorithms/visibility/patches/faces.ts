import { mix32 } from '../../../core/random.ts';
import { fillsBox, spansGap, widestGap } from './fill.ts';
import type { Grain } from './grain.ts';
import {
  countInliers,
  fitPlane,
  keepInliers,
  members,
  type Plane,
  type PlaneFit,
  planeThrough,
  thicknessOf,
} from './plane.ts';
import {
  type Box,
  boxes,
  ends,
  firsts,
  found,
  LEAF_POINTS,
  leafFaces,
  leavesNear,
  lows,
  MAX_POINTS,
  opens,
  parents,
  points,
  ROOT,
  sizeOf,
  split,
} from './point-tree.ts';

const MAX_FACE_POINTS = 512;
/** A face's reach in spacings, and the most that scan lines can raise it to. */
const REACH = 2.2;
const MAX_REACH = 6;
export const NO_FACE = -1;

const LEAST_FLAT_POINTS = 10;
const LEAST_ROUGH_POINTS = 5;
const SEARCH_POINTS = 96;
const SEARCH_TRIALS = 32;
const FIRST_TRIALS = 10;
/** The most roughness, as a fraction of the finest tolerance, of a true plane. */
const CRISP = 0.3;
/** Points that are not on a plane, and are this many times as far apart as most, are strays and not a surface. */
const STRAY_SPACING = 6;

/** Among clumped points with a finest tolerance of more spacings than this, any plane meets points by chance. */
const COARSE = 0.6;

/** Neighbouring points that lie on one plane, or, if it is rough, only around one. */
export interface Face extends Plane, Box {
  /** Its points lie in this run of the tree's, perhaps among others. */
  first: number;
  end: number;
  count: number;
  spacing: number;
  /** How far it looks for more of its surface. */
  reach: number;
  thickness: number;
  isRough: boolean;
  /** Its plane is no guide to its neighbours. */
  isCurved: boolean;
  /** No open point is within its reach. */
  isDone: boolean;
}

/** For each point of the tree. */
export const faceOf = new Int32Array(MAX_POINTS);
/** The box of the members, as the tree keeps its own. */
const membersBox = new Float32Array(6);

/** Two rows of points lie on a plane even when they come from two surfaces. */
function isSheet({ rows, roughness, spacing }: PlaneFit, count: number): boolean {
  return count >= LEAST_FLAT_POINTS && rows >= 2.5 && roughness < 0.09 * rows * spacing;
}

/**
 * Divides points into faces. Flat nodes of the tree come first, and their planes spread into the nodes along creases,
 * which keeps the creases sharp. The tolerance then widens for what is curved or noisy, and the rest is rough.
 */
export class FaceFinder {
  readonly faces: Face[] = [];
  private readonly finest: number;
  private readonly isCoarse: boolean;
  private tolerance = 0;
  /** For each node that was not flat: how many open points it had, and a tolerance that it needs more than. */
  private readonly refusals = new Map<number, { open: number; needs: number }>();

  constructor(private readonly grain: Grain) {
    faceOf.fill(NO_FACE, 0, sizeOf(ROOT));
    this.finest = Math.min(2 * grain.spacing, Math.max(5 * grain.noise, 0.03 * grain.spacing));
    this.isCoarse = grain.isClumped && this.finest > COARSE * grain.spacing;
    for (const widening of [1, 3, 9]) {
      this.tolerance = Math.min(widening * this.finest, Math.max(this.finest, grain.spacing));
      this.takeFlat(ROOT);
      this.spread(0);
      if (widening === 1) this.search(ROOT);
    }
    this.spread(0, true);
    this.takeRough(ROOT);
  }

  private takeFlat(node: number): void {
    const size = sizeOf(node);
    if (opens[node] < LEAST_FLAT_POINTS) return;
    if (size <= MAX_FACE_POINTS && 2 * opens[node] > size && this.takeIfFlat(node)) return;
    if (lows[node] === 0 && size > LEAF_POINTS && opens[node] === size) split(node);
    if (lows[node] !== 0) {
      this.takeFlat(lows[node]);
      this.takeFlat(lows[node] + 1);
    }
  }

  private takeIfFlat(node: number): boolean {
    const { tolerance } = this;
    const refusal = this.refusals.get(node);
    if (refusal?.open === opens[node] && refusal.needs > tolerance) return false;
    const count = collect(node);
    const fit = fitPlane(count);
    const thickness = isSheet(fit, count) ? thicknessOf(count, fit, tolerance) : Infinity;
    if (!(thickness <= tolerance && isWhole(node, count))) {
      this.refusals.set(node, { open: count, needs: thickness > tolerance ? thickness : Infinity });
      return false;
    }
    const face = this.addFace(node, count, fit, fit.spacing, thickness);
    face.isCurved = !this.isCrisp(fit);
    face.reach = Math.max(face.reach, Math.min(MAX_REACH * fit.spacing, 1.2 * widestGap(count, node)));
    return true;
  }

  /** Whether points lie on a plane to within the noise. A slice of a curved surface fills any tolerance. */
  private isCrisp({ roughness }: PlaneFit): boolean {
    return roughness < CRISP * this.finest;
  }

  /** Lets the faces from `first` on take the open points near them that lie on their planes. Dense faces go first. */
  private spread(first: number, evenIfCurved = false): void {
    if (opens[ROOT] === 0 || this.isCoarse) return;
    // Points are never opened again, so a face with none near it is done for good.
    const waiting = this.faces.slice(first).filter(({ isCurved, isDone }) => !isDone && (evenIfCurved || !isCurved));
    waiting.sort((a, b) => b.spacing - a.spacing);
    for (let face = waiting.pop(); face; face = waiting.pop()) {
      const leaves = leavesNear(face, face.reach, 1);
      face.isDone = leaves === 0;
      for (let index = 0; index < leaves; index++) {
        const count = keepInliers(collect(found[index]), face, this.tolerance);
        if (count === 0 || !membersAreNear(count, face)) continue;
        const fit = count >= LEAST_FLAT_POINTS ? fitPlane(count) : undefined;
        const isOwn = fit !== undefined && isSheet(fit, count);
        const plane = isOwn ? fit : face;
        const added = this.addFace(found[index], count, plane, plane.spacing, thicknessOf(count, plane));
        if (!isOwn) added.reach = face.reach;
        waiting.push(added);
      }
    }
  }

  /** Finds surfaces too small to fill any node, by trying planes through a few points. */
  private search(node: number): void {
    if (opens[node] < LEAST_FLAT_POINTS) return;
    while (opens[node] >= LEAST_FLAT_POINTS && opens[node] <= SEARCH_POINTS && this.takeBestPlane(node))
      this.spread(this.faces.length - 1);
    if (lows[node] !== 0 && opens[node] > LEAF_POINTS) {
      this.search(lows[node]);
      this.search(lows[node] + 1);
    }
  }

  private takeBestPlane(node: number): boolean {
    const { tolerance } = this;
    const count = collect(node);
    let best: Plane | undefined;
    let most = LEAST_FLAT_POINTS + count / 8;
    let closest = 0;
    for (let trial = 1; trial <= SEARCH_TRIALS; trial++) {
      // Neighbours in the tree's order are likely to share a surface.
      const bits = mix32(trial);
      const a = (bits >>> 16) % count;
      const b = a + 1 + (bits & 3);
      const plane = planeThrough(members[a], members[b % count], members[(b + 1 + ((bits >> 2) & 7)) % count]);
      const support = countInliers(count, plane, tolerance);
      if (support > most) {
        best = plane;
        most = support;
      }
      closest = Math.max(closest, support);
      // Foliage is not worth the other trials.
      if (trial === FIRST_TRIALS && closest < 0.6 * most) break;
    }
    if (!best) return false;
    const kept = keepInliers(count, best, tolerance);
    const fit = fitPlane(kept);
    if (!isSheet(fit, kept) || !this.isCrisp(fit) || fit.spacing > STRAY_SPACING * this.grain.spacing) return false;
    this.addFace(node, kept, fit, fit.spacing, thicknessOf(kept, fit));
    return true;
  }

  private takeRough(node: number): void {
    if (opens[node] < LEAST_ROUGH_POINTS) return;
    if (opens[node] <= LEAF_POINTS || lows[node] === 0) {
      const count = collect(node);
      const fit = fitPlane(count);
      const spacing = Math.max(fit.spacing, fit.length / count);
      // A few points, or the leftovers of a node, must be close together to count as a surface.
      const isCrowd = count >= LEAST_FLAT_POINTS && 2 * count > sizeOf(node);
      const limit = (isCrowd && !this.isCoarse ? STRAY_SPACING : 2) * this.grain.spacing;
      if (spacing > 0 && spacing <= limit) {
        this.addFace(node, count, fit, spacing, thicknessOf(count, fit)).isRough = true;
        return;
      }
    }
    if (lows[node] !== 0) {
      this.takeRough(lows[node]);
      this.takeRough(lows[node] + 1);
    }
  }

  /** Of the first `count` members, which are open points of `node`. */
  private addFace(
    node: number,
    count: number,
    { nx, ny, nz, offset }: Plane,
    spacing: number,
    thickness: number,
  ): Face {
    const index = this.faces.length;
    if (count === sizeOf(node)) for (let at = 0; at < 6; at++) membersBox[at] = boxes[6 * node + at];
    else findMembersBox(count);
    for (let i = 0; i < count; i++) faceOf[members[i]] = index;
    recount(node, count === opens[node], index);
    for (let above = parents[node]; above >= 0; above = parents[above]) opens[above] -= count;
    const face = {
      nx,
      ny,
      nz,
      offset,
      minX: membersBox[0],
      minY: membersBox[1],
      minZ: membersBox[2],
      maxX: membersBox[3],
      maxY: membersBox[4],
      maxZ: membersBox[5],
      first: members[0],
      end: members[count - 1] + 1,
      count,
      spacing,
      reach: REACH * spacing,
      thickness,
      isRough: false,
      isCurved: false,
      isDone: false,
    };
    this.faces.push(face);
    return face;
  }
}

function isWhole(node: number, count: number): boolean {
  if (fillsBox(count, node)) return true;
  if (count > LEAF_POINTS) return false;
  if (lows[node] === 0 && count === sizeOf(node)) split(node);
  return !spansGap(node);
}

/** Lists a node's open points in `members`, from `count` on, and returns the new count. */
function collect(node: number, count = 0): number {
  if (opens[node] === 0) return count;
  const first = firsts[node];
  const size = sizeOf(node);
  if (opens[node] === size) {
    for (let i = 0; i < size; i++) members[count + i] = first + i;
    return count + size;
  }
  if (lows[node] !== 0) return collect(lows[node] + 1, collect(lows[node], count));
  let end = count;
  for (let point = first; point < first + size; point++) {
    members[end] = point;
    end += faceOf[point] >>> 31;
  }
  return end;
}

function findMembersBox(count: number): void {
  for (let axis = 0; axis < 3; axis++) {
    let least = points[3 * members[0] + axis];
    let most = least;
    for (let i = 1; i < count; i++) {
      const value = points[3 * members[i] + axis];
      if (value < least) least = value;
      if (value > most) most = value;
    }
    membersBox[axis] = least;
    membersBox[3 + axis] = most;
  }
}

function membersAreNear(count: number, { minX, minY, minZ, maxX, maxY, maxZ, reach }: Face): boolean {
  findMembersBox(count);
  if (membersBox[0] > maxX + reach || membersBox[1] > maxY + reach || membersBox[2] > maxZ + reach) return false;
  return membersBox[3] >= minX - reach && membersBox[4] >= minY - reach && membersBox[5] >= minZ - reach;
}

/** After `face` has taken some of a node's open points, or all of them. */
function recount(node: number, isClosed: boolean, face: number): number {
  if (opens[node] === 0) return 0;
  let open = 0;
  if (lows[node] !== 0) {
    open = recount(lows[node], isClosed, face) + recount(lows[node] + 1, isClosed, face);
  } else {
    if (!isClosed) for (let point = firsts[node]; point < ends[node]; point++) open += faceOf[point] >>> 31;
    if (open === 0 && opens[node] === sizeOf(node)) leafFaces[node] = face;
  }
  opens[node] = open;
  return open;
}
