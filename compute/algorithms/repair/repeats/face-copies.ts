import type { Job } from '../../../core/job.ts';
import { mix32 } from '../../../core/random.ts';
import { sequence } from '../../../geometry/records.ts';
import { inBatches } from '../../../geometry/topology/batches.ts';
import { DisjointSets } from '../../../geometry/topology/disjoint-sets.ts';
import { type Connectivity, NONE, standsForEdge } from '../../../geometry/topology/surface.ts';
import { areaOf, nextCorner, normalOf, previousCorner, triangleOf } from '../../../geometry/topology/triangles.ts';
import { dot, length, normalize, subtract, vectorAt } from '../../../geometry/vector.ts';

const STAGE = 'Finding duplicates';
/** Neighbours whose normals are further apart than 150 degrees are folded on to each other. */
const FOLD_COSINE = -0.866;
/** How far a flat patch may stray from its plane, as a fraction of its width. */
const PLANE_TOLERANCE = 1e-4;
/** A polygon's triangles lie within 45 degrees of its largest. */
const POLYGON_COSINE = Math.SQRT1_2;

/** Triangles that cover the same piece of surface are copies of one face, which one of them stands for. */
export interface FaceCopies {
  faceOf: Uint32Array;
  /** 1 for a copy that faces against its face. */
  isReversed: Uint8Array;
  /** Where a patch's copy has more triangles than the patch, each of the rest shares the fate of another. */
  followers: Map<number, number>;
}

/**
 * Finds triangles on the same three points, and flat patches with the same outline: a polygon that is listed again in
 * reverse is usually split along another diagonal. Undefined where nothing is repeated.
 */
export async function faceCopiesOf(job: Job, surface: Connectivity): Promise<FaceCopies | undefined> {
  const { points, nextOnEdge } = surface;
  const faceOf = sequence(points.length / 3);
  const copies: FaceCopies = { faceOf, isReversed: new Uint8Array(faceOf.length), followers: new Map() };
  const lastEdgeFacing = new Int32Array(surface.pointOfVertex.length).fill(NONE);
  const firstSideFacing = new Int32Array(lastEdgeFacing.length);
  const isOnJunction = new Uint8Array(lastEdgeFacing.length);
  await inBatches(job, STAGE, points.length, (first, end) => {
    for (let edge = first; edge < end; edge++) {
      if (!standsForEdge(surface, edge)) continue;
      let side = edge;
      let faces = 0;
      do {
        side = nextOnEdge[side];
        const apex = points[previousCorner(side)];
        if (lastEdgeFacing[apex] !== edge) {
          lastEdgeFacing[apex] = edge;
          firstSideFacing[apex] = side;
          faces++;
        } else {
          faceOf[triangleOf(side)] = triangleOf(firstSideFacing[apex]);
          copies.isReversed[triangleOf(side)] = Number(points[side] !== points[firstSideFacing[apex]]);
        }
      } while (side !== edge);
      if (faces > 2) isOnJunction[points[edge]] = isOnJunction[points[nextCorner(edge)]] = 1;
    }
  });
  if (isOnJunction.includes(1)) {
    for (const patches of await patchesByOutline(job, surface, faceOf, isOnJunction))
      matchPatches(surface, patches, copies);
    for (let triangle = 0; triangle < faceOf.length; triangle++) {
      while (faceOf[faceOf[triangle]] !== faceOf[triangle]) {
        copies.isReversed[triangle] ^= copies.isReversed[faceOf[triangle]];
        faceOf[triangle] = faceOf[faceOf[triangle]];
      }
    }
  }
  return faceOf.some((face, triangle) => face !== triangle) ? copies : undefined;
}

/** Visits each edge with the sides on it, less those of copies. The list is used again for the next edge. */
export function forEachEdge(
  job: Job,
  surface: Connectivity,
  faceOf: Uint32Array,
  visit: (sides: number[], count: number) => void,
): Promise<void> {
  const { nextOnEdge } = surface;
  const sides: number[] = [];
  return inBatches(job, STAGE, nextOnEdge.length, (first, end) => {
    for (let edge = first; edge < end; edge++) {
      if (!standsForEdge(surface, edge)) continue;
      let side = edge;
      let count = 0;
      do {
        side = nextOnEdge[side];
        if (faceOf[triangleOf(side)] === triangleOf(side)) sides[count++] = side;
      } while (side !== edge);
      if (count > 0) visit(sides, count);
    }
  });
}

/** Faces that are joined up to junctions and folds. */
interface Patch {
  faces: number[];
  outline: Set<number>;
}

/** The sets of two or more patches that have one outline. */
async function patchesByOutline(
  job: Job,
  surface: Connectivity,
  faceOf: Uint32Array,
  isOnJunction: Uint8Array,
): Promise<Patch[][]> {
  const { mesh, points } = surface;
  const sets = new DisjointSets(faceOf.length);
  const outlines: number[] = [];
  const isFolded = (one: number, other: number): boolean => {
    if (!isOnJunction[points[previousCorner(one)]] && !isOnJunction[points[previousCorner(other)]]) return false;
    const cosine = dot(normalize(normalOf(mesh, triangleOf(one))), normalize(normalOf(mesh, triangleOf(other))));
    return (points[one] === points[other] ? -cosine : cosine) < FOLD_COSINE;
  };
  await forEachEdge(job, surface, faceOf, (sides, count) => {
    if (count === 2 && !isFolded(sides[0], sides[1])) sets.join(triangleOf(sides[0]), triangleOf(sides[1]));
    else for (let at = 0; at < count; at++) outlines.push(sides[at]);
  });
  const roots = sets.roots();
  const keys = new Map<number, number>();
  for (const side of outlines) {
    const [low, high] = [Math.min, Math.max].map((end) => end(points[side], points[nextCorner(side)]));
    const root = roots[triangleOf(side)];
    const hash = (mix32(mix32(low + 1) + high) >>> 0) + 2 ** 32 * (mix32(mix32(high) ^ low) >>> 14);
    keys.set(root, ((keys.get(root) ?? 0) + hash) % 2 ** 50);
  }
  const rootsByKey = new Map<number, number[]>();
  for (const [root, key] of keys) rootsByKey.set(key, [...(rootsByKey.get(key) ?? []), root]);
  const alike = [...rootsByKey.values()].filter((group) => group.length > 1);
  if (alike.length === 0) return [];
  const patches: (Patch | undefined)[] = new Array(faceOf.length);
  for (const root of alike.flat()) patches[root] = { faces: [], outline: new Set() };
  for (let face = 0; face < faceOf.length; face++) patches[roots[face]]?.faces.push(face);
  for (const side of outlines)
    patches[roots[triangleOf(side)]]?.outline.add(points[side]).add(points[nextCorner(side)]);
  return alike.map((group) => group.map((root) => patches[root] as Patch));
}

function matchPatches(surface: Connectivity, patches: Patch[], { faceOf, isReversed, followers }: FaceCopies): void {
  const [first, ...others] = patches
    .filter((patch) => isFlat(surface, patch))
    .map(({ faces }) => faces)
    .sort((a, b) => a.length - b.length || a[0] - b[0]);
  for (const faces of others) {
    for (const [at, triangle] of faces.entries()) {
      const place = Math.min(at, first.length - 1);
      faceOf[triangle] = first[place];
      isReversed[triangle] = Number(dot(normalOf(surface.mesh, triangle), normalOf(surface.mesh, first[place])) < 0);
      if (place < at) followers.set(triangle, faces[place]);
    }
  }
}

/** In one plane, or a polygon that is nearly so. */
function isFlat({ mesh, points }: Connectivity, { faces, outline }: Patch): boolean {
  const largest = faces.reduce((best, face) => (areaOf(mesh, face) > areaOf(mesh, best) ? face : best));
  const normal = normalize(normalOf(mesh, largest));
  const start = vectorAt(mesh.positions, points[3 * largest]);
  const corners = faces.flatMap((face) => vectorAt(points, face));
  if (corners.every((point) => outline.has(point))) {
    const facings = faces.map((face) => normalOf(mesh, face));
    return facings.every((facing) => Math.abs(dot(facing, normal)) >= POLYGON_COSINE * length(facing));
  }
  const width = Math.sqrt(faces.reduce((sum, face) => sum + areaOf(mesh, face), 0));
  return corners.every(
    (point) => Math.abs(dot(subtract(vectorAt(mesh.positions, point), start), normal)) <= PLANE_TOLERANCE * width,
  );
}
