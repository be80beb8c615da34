import { type CollapseRules, MAX_VALENCE, STALE_KEY, type WorkMesh } from '../collapser.ts';
import { linkCorners } from '../corner-links.ts';
import { DentTally, PlaneSolver } from '../holds.ts';
import type { BatchGuard } from './batch-guard.ts';

/** A quadric, about its vertex: xx, xy, xz, yy, yz, zz; the linear terms x, y, z; the constant; the area; the volume swept so far. */
export const QUADRIC_WORDS = 12;
export const LINEAR = 6;
export const CONSTANT = 9;
export const AREA = 10;
export const VOLUME = 11;
export const MAX_EDGE_TRIANGLES = 4;

/** The CPU's copy of what mesh.wgsl keeps. Links are signed here, so that the end of a list is a small integer. */
export class CollapseState {
  readonly positions: Float32Array;
  /** Negative for a triangle that is gone. */
  readonly vertexAt: Int32Array;
  readonly wedges: Uint32Array | undefined;
  readonly heads: Int32Array;
  readonly nexts: Int32Array;
  readonly kinds: Uint8Array;
  readonly quadrics: Float32Array;
  /** The mean normal of the surface that each vertex stands for. */
  readonly facings: Float32Array;
  /** For each vertex: a weight, then for each channel the mean gradient and value of its linear fit. */
  readonly fields: Float32Array;
  readonly fieldWords: number;
  readonly keys: Uint32Array;
  readonly costs: Float32Array;
  readonly partners: Int32Array;
  /** Collapses up to this cost have been tried and refused. */
  readonly floors: Float32Array;
  /** For telling in one step whether a vertex was met on the last walk. */
  readonly marks: Int32Array;
  lastMark = 0;
  /** Each vertex's planes, if the mesh has flat faces, and those of the collapse that was last costed. */
  readonly held: Uint32Array | undefined;
  mergedPlanes = 0;
  readonly planeSolver: PlaneSolver | undefined;
  readonly dents: DentTally | undefined;

  /** Of the collapse that was last costed: the merged quadric about the kept vertex, and the new place relative to it. */
  readonly merged = new Float64Array(QUADRIC_WORDS);
  readonly step = new Float64Array(3);
  /** Of the collapse that was last examined: its place, and for each triangle on its edge the third vertex and the wedges at both ends. */
  readonly place = new Float32Array(3);
  edgeTriangles = 0;
  readonly apexes = new Int32Array(MAX_EDGE_TRIANGLES);
  readonly keptWedges = new Int32Array(MAX_EDGE_TRIANGLES);
  readonly goneWedges = new Int32Array(MAX_EDGE_TRIANGLES);

  // Scratch space.
  readonly quadric = new Float64Array(QUADRIC_WORDS);
  readonly unshifted = new Float32Array(QUADRIC_WORDS);
  readonly normal = new Float64Array(3);
  readonly facing = new Float64Array(3);
  readonly gradient = new Float64Array(3);
  readonly ring = new Int32Array(2 * MAX_VALENCE);
  readonly ringCorners = new Int32Array(2 * MAX_VALENCE);

  constructor(
    readonly mesh: WorkMesh,
    readonly rules: CollapseRules,
    readonly guard?: BatchGuard,
  ) {
    const count = mesh.positions.length / 3;
    const { heads, nexts } = linkCorners(mesh.indices, count);
    this.positions = mesh.positions.slice();
    this.vertexAt = new Int32Array(mesh.indices);
    this.wedges = mesh.wedges?.slice();
    this.heads = new Int32Array(heads.buffer);
    this.nexts = new Int32Array(nexts.buffer);
    this.kinds = new Uint8Array(count);
    this.quadrics = new Float32Array(QUADRIC_WORDS * count);
    this.facings = new Float32Array(3 * count);
    this.fieldWords = mesh.channelCount > 0 ? 1 + 4 * mesh.channelCount : 0;
    this.fields = new Float32Array(this.fieldWords * count);
    this.keys = new Uint32Array(count).fill(STALE_KEY);
    this.costs = new Float32Array(this.keys.buffer);
    this.partners = new Int32Array(count);
    this.marks = new Int32Array(count);
    this.floors = new Float32Array(count);
    this.dents = mesh.holds && new DentTally(mesh.holds.planes);
    this.held = mesh.holds?.ofVertex.slice();
    this.planeSolver = mesh.holds && new PlaneSolver(mesh.holds.planes);
  }
}

/** Adds `weight (g · p + d)²` to a quadric. */
export function addSquare(quadric: Float64Array, weight: number, gx: number, gy: number, gz: number, d: number): void {
  quadric[0] += weight * gx * gx;
  quadric[1] += weight * gx * gy;
  quadric[2] += weight * gx * gz;
  quadric[3] += weight * gy * gy;
  quadric[4] += weight * gy * gz;
  quadric[5] += weight * gz * gz;
  quadric[LINEAR] += weight * d * gx;
  quadric[LINEAR + 1] += weight * d * gy;
  quadric[LINEAR + 2] += weight * d * gz;
  quadric[CONSTANT] += weight * d * d;
}

/** Adds the quadric at `from[at]`, rewritten about a point that is (x, y, z) from its own. */
export function addShifted(
  quadric: Float64Array,
  from: Float32Array,
  at: number,
  x: number,
  y: number,
  z: number,
): void {
  const ax = from[at] * x + from[at + 1] * y + from[at + 2] * z + from[at + LINEAR];
  const ay = from[at + 1] * x + from[at + 3] * y + from[at + 4] * z + from[at + LINEAR + 1];
  const az = from[at + 2] * x + from[at + 4] * y + from[at + 5] * z + from[at + LINEAR + 2];
  for (let i = 0; i < LINEAR; i++) quadric[i] += from[at + i];
  quadric[LINEAR] += ax;
  quadric[LINEAR + 1] += ay;
  quadric[LINEAR + 2] += az;
  quadric[CONSTANT] +=
    from[at + CONSTANT] +
    x * (ax + from[at + LINEAR]) +
    y * (ay + from[at + LINEAR + 1]) +
    z * (az + from[at + LINEAR + 2]);
  quadric[AREA] += from[at + AREA];
  quadric[VOLUME] += from[at + VOLUME];
}

export function errorAt(q: Float32Array | Float64Array, at: number, x: number, y: number, z: number): number {
  const error =
    q[at + CONSTANT] +
    x * (q[at] * x + 2 * (q[at + 1] * y + q[at + 2] * z + q[at + LINEAR])) +
    y * (q[at + 3] * y + 2 * (q[at + 4] * z + q[at + LINEAR + 1])) +
    z * (q[at + 5] * z + 2 * q[at + LINEAR + 2]);
  return Math.max(0, error);
}
