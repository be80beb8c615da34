import type { Job } from '../../../core/job.ts';
import { TripleList } from '../../../core/triple-list.ts';
import { completeNormals } from '../../../geometry/complete-normals.ts';
import type { Surface } from '../../../geometry/distance/closest-point.ts';
import { sideKey } from '../../../geometry/topology/half-edges.ts';
import { nextCorner, normalOn, previousCorner } from '../../../geometry/topology/triangles.ts';
import { cross, dot, length, normalize, subtract, type Vec3, vectorAt } from '../../../geometry/vector.ts';
import { type Border, borderLoopsOf } from './border.ts';
import { fairPatch } from './fair-patch.ts';
import { CRACK_REACH, missingFaces } from './missing-faces.ts';
import { type Rim, rimOf, rimSamples } from './rim.ts';
import type { Caps } from './span-border.ts';
import { fanOf, spanLoop } from './span-loop.ts';
import { closeTJunctions, edgeFinder } from './t-junctions.ts';
import { tidyCaps } from './tidy-caps.ts';

const SAMPLES = 16;
/** A hole with less area than this, times its perimeter squared, is a slit. It has no curve to follow. */
const SLIT = 0.003;
/** As fractions of a rim's radius: a rim this near a plane was drawn in it, or was cut off roughly along it. */
const DRAWN_FLAT = 1e-3;
const CUT_FLAT = 0.1;
/** In radians from a hole's plane: a surface that is steeper along a whole rough cut, or at one edge, ends in a crease. */
const STEEP_CUT = 1.05;
const STEEP_EDGE = 1.35;
/** A larger turn from a triangle to the normal at its far corner is a crease, and no curvature. */
const MAX_BEND = 0.25;
/** How far the surface's curvature may be from that of the ball that would close a flat rim, as a factor. */
const LIKE_A_BALL = 2.5;

/** The triangle beside an edge of a rim. */
interface Lip {
  normal: Vec3;
  apex: number;
}

/**
 * Caps whose patches continue the surface's curvature, and the number of holes. A face that is missing from a drawn
 * part gets a flat lid, a face with several rims is put back between them, and cracks are zipped shut.
 */
export async function curvedCaps(
  job: Job,
  surface: Surface,
  given: Border,
  diagonal: number,
): Promise<Caps & { holeCount: number }> {
  const { positions } = surface;
  const { slivers, border } = closeTJunctions(positions, given, diagonal);
  const { values } = border;
  const loops = [...borderLoopsOf(border, positions.length / 3)];
  const startsOf = (edges: number[]): number[] => edges.map((edge) => values[3 * edge]);
  const cornersOf = (edges: number[]): Vec3[] => startsOf(edges).map((point) => vectorAt(positions, point));
  const points = new TripleList(Float64Array);
  const indices: number[] = [];
  for (const vertex of slivers) {
    indices.push(points.count);
    points.push(...vectorAt(positions, vertex));
  }
  const weights = values.slice();
  const { lips, normals } = lipsOf(surface, border);
  const taken = new Set(lips.keys());
  let holeCount = 0;
  const addPatch = (edges: number[], places: Vec3[], corners: number[]): void => {
    for (const corner of corners) indices.push(points.count + corner);
    for (const place of places) points.push(...place);
    for (const edge of edges) weights[3 * edge + 2]--;
    const rim = startsOf(edges);
    for (const [at, from] of corners.entries())
      if (Math.max(from, corners[nextCorner(at)]) < rim.length)
        taken.add(sideKey(rim[from], rim[corners[nextCorner(at)]]));
    holeCount++;
  };

  const done = new Set<number[]>();
  for (const { loops: rims, triangles } of await missingFaces(job, surface, loops, cornersOf, () => diagonal)) {
    if (!triangles) continue;
    addPatch(rims.flat(), cornersOf(rims.flat()), triangles.flat());
    for (const rim of rims) done.add(rim);
  }
  const isCrack = crackTest(positions, border, loops, diagonal);
  for (const [index, edges] of loops.entries()) {
    await job.advance('Filling holes', index / loops.length);
    const [loop, rim] = [startsOf(edges), rimOf(cornersOf(edges))];
    if (done.has(edges) || isCrack(index, rim)) continue;
    const isTaken = (from: number, to: number): boolean =>
      taken.has(sideKey(loop[from], loop[to])) || taken.has(sideKey(loop[to], loop[from]));
    const triangles = spanLoop(rim.corners, isTaken) ?? spanLoop(rim.corners, () => false) ?? fanOf(loop.length);
    const beside = edges.map((edge) => lips.get(sideKey(values[3 * edge], values[3 * edge + 1])));
    const slopes = !isSlit(rim, triangles) && continuedNormals(rim, beside, positions, normals);
    const patch = slopes ? await fairPatch(job, rim.corners, triangles, slopes) : undefined;
    addPatch(edges, patch?.points ?? rim.corners, patch?.indices ?? triangles.flat());
  }

  const rest = new TripleList(Uint32Array);
  for (let at = 0; at < 3 * border.count; at += 3)
    if (weights[at + 2] > 0) rest.push(values[at], values[at + 1], weights[at + 2]);
  if (rest.count > 0) {
    const zipped = await tidyCaps(job, surface, rest, diagonal);
    for (const corner of zipped.indices) indices.push(points.count + corner);
    for (let point = 0; 3 * point < zipped.points.length; point++) points.push(...vectorAt(zipped.points, point));
  }
  return { points: points.toArray(), sources: [], indices: Uint32Array.from(indices), holeCount };
}

function isSlit({ corners, perimeter }: Rim, triangles: Vec3[]): boolean {
  const doubled = triangles.map(([a, b, c]) =>
    cross(subtract(corners[b], corners[a]), subtract(corners[c], corners[a])),
  );
  return doubled.reduce((sum, normal) => sum + length(normal) / 2, 0) < SLIT * perimeter ** 2;
}

/** The triangle on each side between two points of the border, where it is the only one; and all the vertex normals. */
function lipsOf(surface: Surface, border: Border): { lips: Map<number, Lip | undefined>; normals: Float32Array } {
  const { positions, indices } = surface;
  const isOnBorder = new Uint8Array(positions.length / 3);
  for (let edge = 0; edge < border.count; edge++) isOnBorder[border.values[3 * edge]] = 1;
  const lips = new Map<number, Lip | undefined>();
  for (let side = 0; side < indices.length; side++) {
    if (!isOnBorder[indices[side]] || !isOnBorder[indices[nextCorner(side)]]) continue;
    const [from, to, apex] = [indices[side], indices[nextCorner(side)], indices[previousCorner(side)]];
    const normal = normalize(normalOn(positions, from, to, apex));
    const isAlone = !lips.has(sideKey(from, to)) && normal.every(Number.isFinite);
    lips.set(sideKey(from, to), isAlone ? { normal, apex } : undefined);
  }
  const normals = new Float32Array(positions.length);
  completeNormals(normals, positions, indices);
  return { lips, normals };
}

/** The normal that a patch is to have at each edge of its rim, or none at a crease. Undefined for a flat lid. */
function continuedNormals(
  { corners, normal, radius, warp, perimeter, area }: Rim,
  lips: (Lip | undefined)[],
  positions: Float32Array,
  vertexNormals: Float32Array,
): (Vec3 | undefined)[] | undefined {
  if (corners.length === 3 || !(area > 0)) return undefined;
  // Along the rim, the means of the surface's slope away from the lid, of its size, and of its growth with distance.
  let [slope, steepness, curvature] = [0, 0, 0];
  const normals = lips.map((lip, at) => {
    const edge = subtract(corners[(at + 1) % corners.length], corners[at]);
    const outwards = normalize(cross(edge, normal));
    const slopeOf = (facing: Vec3): number => Math.atan2(dot(facing, outwards), -dot(facing, normal)) || 0;
    const [own, share] = [lip ? slopeOf(lip.normal) : Math.PI / 2, length(edge) / perimeter];
    slope += share * own;
    steepness += share * Math.abs(own);
    if (!lip) return undefined;
    const bend = slopeOf(vectorAt(vertexNormals, lip.apex)) - own;
    const height = length(cross(normalize(edge), subtract(vectorAt(positions, lip.apex), corners[at])));
    if (Math.abs(bend) < MAX_BEND) curvature += (share * 2 * bend) / height;
    return -dot(lip.normal, normal) > Math.cos(STEEP_EDGE) ? lip.normal : undefined;
  });
  if (warp > DRAWN_FLAT * radius)
    return warp < CUT_FLAT * radius && steepness > STEEP_CUT ? normals.map(() => undefined) : normals;
  const likeness = (curvature * radius) / Math.sin(slope);
  return steepness < STEEP_EDGE && likeness > 1 / LIKE_A_BALL && likeness < LIKE_A_BALL ? normals : undefined;
}

/** Gives whether other loops run back along most of a loop, so that it is one side of a crack. */
function crackTest(
  positions: Float32Array,
  border: Border,
  loops: number[][],
  diagonal: number,
): (loop: number, rim: Rim) => boolean {
  if (loops.length < 2) return () => false;
  const loopOf = new Map(loops.flatMap((edges, loop) => edges.map((edge) => [edge, loop])));
  const edgesNear = edgeFinder(positions, border);
  return (loop, rim) => {
    const reach = Math.min(CRACK_REACH * diagonal, rim.area / rim.perimeter / 4);
    const beside = rimSamples(rim, SAMPLES).filter(({ point, along }) =>
      edgesNear(point, reach).some((edge) => {
        const [from, to] = [0, 1].map((end) => vectorAt(positions, border.values[3 * edge + end]));
        return loopOf.get(edge) !== loop && dot(normalize(subtract(to, from)), along) < -0.7;
      }),
    );
    return 2 * beside.length > SAMPLES;
  };
}
