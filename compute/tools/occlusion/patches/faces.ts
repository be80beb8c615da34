import { mix32 } from '../../../core/random.ts';
import { fillsBox, spansGap, widestGap } from './fill.ts';
import type { Grain } from './grain.ts';
import { fitPlane, keepInliers, type Plane, type PlaneFit, planeThrough, thicknessOf } from './plane.ts';
import { type PointTree, TreeNode } from './point-tree.ts';

export const MAX_FACE_POINTS = 512;
/** A face's reach in spacings, and the most that scan lines can raise it to. */
const REACH = 2.2;
const MAX_REACH = 6;
export const NO_FACE = -1;

const LEAF_POINTS = 32;
const LEAST_FLAT_POINTS = 10;
const LEAST_ROUGH_POINTS = 5;
const SEARCH_POINTS = 96;
const SEARCH_TRIALS = 32;
const FIRST_TRIALS = 10;
/** The most roughness, as a share of the finest tolerance, of a true plane. */
const CRISP = 0.3;
/** Points that are not on a plane, and are this many times as far apart as most, are strays and not a surface. */
const STRAY_SPACING = 6;

/** Neighbouring points that lie on one plane, or, if it is rough, only around one. */
export interface Face extends Plane {
  box: TreeNode;
  spacing: number;
  /** How far it looks for more of its surface. */
  reach: number;
  thickness: number;
  isRough: boolean;
  /** Its plane is no guide to its neighbours. */
  isCurved: boolean;
}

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
  /** For each point of the tree. */
  readonly faceOf: Int32Array;
  private readonly points: Float32Array;
  private readonly members: Uint32Array;
  private readonly inliers = new Uint32Array(SEARCH_POINTS);
  private readonly finest: number;
  private tolerance = 0;

  constructor(
    private readonly tree: PointTree,
    private readonly grain: Grain,
  ) {
    this.points = tree.points;
    this.faceOf = new Int32Array(tree.order.length).fill(NO_FACE);
    this.members = new Uint32Array(tree.order.length);
    this.finest = Math.min(2 * grain.spacing, Math.max(5 * grain.noise, 0.03 * grain.spacing));
    for (const widening of [1, 3, 9]) {
      this.tolerance = Math.min(widening * this.finest, Math.max(this.finest, grain.spacing));
      this.takeFlat(tree.root);
      this.spread(0);
      if (widening === 1) this.search(tree.root);
    }
    this.spread(0, true);
    this.takeRough(tree.root);
  }

  private takeFlat(node: TreeNode): void {
    const { points, members, tolerance } = this;
    const size = node.end - node.first;
    if (node.open === 0) return;
    if (size <= MAX_FACE_POINTS && 2 * node.open > size) {
      const count = this.collect(node);
      const fit = fitPlane(points, members, count);
      const thickness = isSheet(fit, count) ? thicknessOf(points, members, count, fit, tolerance) : Infinity;
      if (thickness <= tolerance && this.isWhole(node, count)) {
        const face = this.addFace(node, members, count, fit, fit.spacing, thickness);
        face.isCurved = !this.isCrisp(fit);
        face.reach = Math.max(
          face.reach,
          Math.min(MAX_REACH * fit.spacing, 1.2 * widestGap(points, members, count, node)),
        );
        return;
      }
    }
    if (!node.low && size > LEAF_POINTS && node.open === size) this.tree.split(node);
    if (node.low && node.high) {
      this.takeFlat(node.low);
      this.takeFlat(node.high);
    }
  }

  /** Whether points lie on a plane to within the noise. A slice of a curved surface fills any tolerance. */
  private isCrisp({ roughness }: PlaneFit): boolean {
    return roughness < CRISP * this.finest;
  }

  private isWhole(node: TreeNode, count: number): boolean {
    if (fillsBox(this.points, this.members, count, node)) return true;
    if (count > LEAF_POINTS) return false;
    if (!node.low && node.open === node.end - node.first) this.tree.split(node);
    // Splitting may have sorted the points again.
    this.collect(node);
    return !spansGap(node);
  }

  /** Lets the faces from `first` on take the open points near them that lie on their planes. Dense faces go first. */
  private spread(first: number, evenIfCurved = false): void {
    const { tree, points, members, tolerance } = this;
    if (tree.root.open === 0) return;
    const waiting = this.faces.slice(first).filter(({ isCurved }) => evenIfCurved || !isCurved);
    waiting.sort((a, b) => b.spacing - a.spacing);
    for (let face = waiting.pop(); face; face = waiting.pop()) {
      for (const leaf of tree.leavesNear(face.box, face.reach, true, [])) {
        const count = keepInliers(points, members, this.collect(leaf), face, tolerance, members);
        if (count === 0 || !this.boxOf(members, count).isNear(face.box, face.reach)) continue;
        const fit = count >= LEAST_FLAT_POINTS ? fitPlane(points, members, count) : undefined;
        const from: Plane & { spacing: number } = fit && isSheet(fit, count) ? fit : face;
        const added = this.addFace(leaf, members, count, from, from.spacing, thicknessOf(points, members, count, from));
        if (from === face) added.reach = face.reach;
        waiting.push(added);
      }
    }
  }

  /** Finds surfaces too small to fill any node, by trying planes through a few points. */
  private search(node: TreeNode): void {
    if (node.open < LEAST_FLAT_POINTS) return;
    while (node.open >= LEAST_FLAT_POINTS && node.open <= SEARCH_POINTS && this.takeBestPlane(node))
      this.spread(this.faces.length - 1);
    if (node.low && node.high && node.open > LEAF_POINTS) {
      this.search(node.low);
      this.search(node.high);
    }
  }

  private takeBestPlane(node: TreeNode): boolean {
    const { points, members, inliers, tolerance } = this;
    const count = this.collect(node);
    let [best, most] = [undefined as Plane | undefined, LEAST_FLAT_POINTS + count / 8];
    let closest = 0;
    for (let trial = 1; trial <= SEARCH_TRIALS; trial++) {
      // Neighbours in the tree's order are likely to share a surface.
      const bits = mix32(trial);
      const a = (bits >>> 16) % count;
      const b = a + 1 + (bits & 3);
      const plane = planeThrough(points, members[a], members[b % count], members[(b + 1 + ((bits >> 2) & 7)) % count]);
      const support = keepInliers(points, members, count, plane, tolerance, inliers);
      if (support > most) [best, most] = [plane, support];
      closest = Math.max(closest, support);
      // Foliage is not worth the other trials.
      if (trial === FIRST_TRIALS && closest < 0.6 * most) break;
    }
    if (!best) return false;
    keepInliers(points, members, count, best, tolerance, inliers);
    const fit = fitPlane(points, inliers, most);
    if (!isSheet(fit, most) || !this.isCrisp(fit) || fit.spacing > STRAY_SPACING * this.grain.spacing) return false;
    this.addFace(node, inliers, most, fit, fit.spacing, thicknessOf(points, inliers, most, fit));
    return true;
  }

  private takeRough(node: TreeNode): void {
    if (node.open < LEAST_ROUGH_POINTS) return;
    if (node.open <= LEAF_POINTS || !node.low) {
      const count = this.collect(node);
      const fit = fitPlane(this.points, this.members, count);
      const spacing = Math.max(fit.spacing, fit.length / count);
      // A few points, or the leftovers of a node, must be close together to count as a surface.
      const isCrowd = count >= LEAST_FLAT_POINTS && 2 * count > node.end - node.first;
      const limit = (isCrowd ? STRAY_SPACING : 2) * this.grain.spacing;
      if (spacing > 0 && spacing <= limit) {
        const thickness = thicknessOf(this.points, this.members, count, fit);
        this.addFace(node, this.members, count, fit, spacing, thickness).isRough = true;
        return;
      }
    }
    if (node.low && node.high) {
      this.takeRough(node.low);
      this.takeRough(node.high);
    }
  }

  /** Lists a node's open points in `members`, from `count` on, and returns the new count. */
  private collect(node: TreeNode, count = 0): number {
    if (node.open === 0) return count;
    if (node.low && node.high) return this.collect(node.high, this.collect(node.low, count));
    const { members, faceOf } = this;
    let end = count;
    for (let point = node.first; point < node.end; point++) if (faceOf[point] === NO_FACE) members[end++] = point;
    return end;
  }

  private boxOf(members: Uint32Array, count: number): TreeNode {
    const { points } = this;
    const box = new TreeNode(members[0], members[count - 1] + 1, undefined);
    for (let i = 0; i < count; i++)
      box.include(points[3 * members[i]], points[3 * members[i] + 1], points[3 * members[i] + 2]);
    return box;
  }

  private addFace(
    node: TreeNode,
    members: Uint32Array,
    count: number,
    { nx, ny, nz, offset }: Plane,
    spacing: number,
    thickness: number,
  ): Face {
    const box = count === node.end - node.first ? node : this.boxOf(members, count);
    for (let i = 0; i < count; i++) this.faceOf[members[i]] = this.faces.length;
    this.recount(node, count === node.open);
    for (let above = node.parent; above; above = above.parent) above.open -= count;
    const face = {
      nx,
      ny,
      nz,
      offset,
      box,
      spacing,
      reach: REACH * spacing,
      thickness,
      isRough: false,
      isCurved: false,
    };
    this.faces.push(face);
    return face;
  }

  private recount(node: TreeNode, isClosed: boolean): number {
    if (node.low && node.high) {
      node.open = this.recount(node.low, isClosed) + this.recount(node.high, isClosed);
    } else {
      node.open = 0;
      if (!isClosed) for (let at = node.first; at < node.end; at++) node.open += Number(this.faceOf[at] === NO_FACE);
    }
    return node.open;
  }
}
