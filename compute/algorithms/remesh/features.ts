// The lines that a new mesh must follow, and the patches between them.
import { elementBytes, UV } from '../../geometry/attribute.ts';
import { areaVector } from '../../geometry/distance/closest-point.ts';
import { DisjointSets } from '../../geometry/topology/disjoint-sets.ts';
import { HalfEdges } from '../../geometry/topology/half-edges.ts';
import { type Connectivity, NONE, twinOf } from '../../geometry/topology/surface.ts';
import { nextCorner, triangleOf } from '../../geometry/topology/triangles.ts';
import { length, subtract, vectorAt } from '../../geometry/vector.ts';

/** An edge's mark. A line may be made coarser. The sheets that meet at a junction would part if it were. */
export const LINE = 1;
export const JUNCTION = 2;
/** Sharp edges that hang together are noise if they are shorter than so many new edges, and fewer than a small hole's rim has. */
const LEAST_CREASE = 3;
const LEAST_RIM = 8;

export interface Outlined {
  /** Where surfaces only touch, each has a vertex of its own. */
  mesh: HalfEdges;
  /** The surface's point at each of those vertices. */
  pointOf: number[];
  /** Triangles that no line parts have the same number. */
  patchOf: Uint32Array;
}

/** Marks borders, creases, and the seams of textures and materials. The surface's faces must agree. */
export function outlined(surface: Connectivity, cosine: number, edge: number): Outlined {
  const { points, nextOnEdge } = surface;
  const twins = nextOnEdge.map((_, side) => {
    const twin = twinOf(surface, side);
    return twin !== NONE && points[twin] !== points[side] ? twin : NONE;
  });
  const fans = new DisjointSets(points.length);
  for (let side = 0; side < twins.length; side++) if (twins[side] !== NONE) fans.join(side, nextCorner(twins[side]));
  const corners = fans.roots();
  const pointOf: number[] = [];
  for (let corner = 0; corner < corners.length; corner++)
    corners[corner] = corners[corner] === corner ? pointOf.push(points[corner]) - 1 : corners[corners[corner]];

  const mesh = new HalfEdges(corners, twins);
  for (const side of creasesOf(surface, twins, cosine, LEAST_CREASE * edge)) mesh.mark(side, LINE);
  const isSeam = seamTest(surface);
  const patches = new DisjointSets(points.length / 3);
  for (let side = 0; side < twins.length; side++) {
    const twin = twins[side];
    if (twin === NONE) mesh.mark(side, nextOnEdge[side] === side ? LINE : JUNCTION);
    else if (twin < side || mesh.marks[side] !== 0) continue;
    else if (isSeam(side, twin)) mesh.mark(side, LINE);
    else patches.join(triangleOf(side), triangleOf(twin));
  }
  return { mesh, pointOf, patchOf: patches.roots() };
}

function creasesOf(
  { mesh, points, pointOfVertex }: Connectivity,
  twins: Int32Array,
  cosine: number,
  least: number,
): number[] {
  const [normals, normal] = [new Float32Array(points.length), new Float64Array(3)];
  for (let at = 0; at < points.length; at += 3) {
    const area = areaVector(mesh, at / 3, normal);
    for (let axis = 0; axis < 3; axis++) normals[at + axis] = normal[axis] / area;
  }
  const sharp: number[] = [];
  const chains = new DisjointSets(pointOfVertex.length);
  for (let side = 0; side < twins.length && cosine > -1; side++) {
    if (twins[side] < side) continue;
    const [a, b] = [3 * triangleOf(side), 3 * triangleOf(twins[side])];
    if (!(normals[a] * normals[b] + normals[a + 1] * normals[b + 1] + normals[a + 2] * normals[b + 2] < cosine))
      continue;
    sharp.push(side);
    chains.join(points[side], points[nextCorner(side)]);
  }
  const [lengths, counts] = [new Float64Array(pointOfVertex.length), new Uint32Array(pointOfVertex.length)];
  for (const side of sharp) {
    const [from, to] = [side, nextCorner(side)].map((corner) => vectorAt(mesh.positions, points[corner]));
    lengths[chains.find(points[side])] += length(subtract(to, from));
    counts[chains.find(points[side])]++;
  }
  return sharp.filter((side) => {
    const chain = chains.find(points[side]);
    return lengths[chain] >= least || counts[chain] >= LEAST_RIM;
  });
}

function seamTest({
  mesh: { indices, columns, triangleMaterials },
}: Connectivity): (side: number, twin: number) => boolean {
  const uv = columns.find(({ name }) => name === UV);
  const size = uv ? elementBytes(uv) : 0;
  const differs = (one: number, other: number): boolean => {
    for (let at = 0; at < size && indices[one] !== indices[other]; at++)
      if (uv?.bytes[size * indices[one] + at] !== uv?.bytes[size * indices[other] + at]) return true;
    return false;
  };
  return (side, twin) =>
    triangleMaterials?.[triangleOf(side)] !== triangleMaterials?.[triangleOf(twin)] ||
    differs(side, nextCorner(twin)) ||
    differs(nextCorner(side), twin);
}
