import type { Job } from '../../core/job.ts';
import { asNumbers } from '../../core/scalars.ts';
import { type Column, UV } from '../../geometry/attribute.ts';
import type { RawMesh } from '../../geometry/build-mesh.ts';
import { areaVector, closest, distanceToTriangle } from '../../geometry/distance/closest-point.ts';
import { checkMaterialCount, type Material } from '../../geometry/material.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { inBatches } from '../../geometry/topology/batches.ts';
import { add, cross, dot, normalize, scale, subtract, type Vec3, vectorAt } from '../../geometry/vector.ts';
import { Bvh } from '../spatial/bvh.ts';
import { CAP, NEW_FACE, type Polyhedron, pieceOf, roundedSurface, stitched } from './solid.ts';
import { isNormals, SourceVertices } from './source-vertices.ts';

/** Where a texture was, a new face is this grey. */
const BARE_COLOR = [0.8, 0.8, 0.8, 1] as const;

/** New faces that meet at under about 28 degrees are shaded as one. */
const SMOOTH_COSINE = 0.97;

/** The triangles that a solid's `faces` name, in the solid's coordinates. */
export interface FaceSource extends Pick<RawMesh, 'indices' | 'materials' | 'triangleMaterials'> {
  points: Float64Array;
  columns: Column[];
  /** Triangles from this one on came without normals, and get their own. */
  firstWithoutNormals?: number;
}

export function faceSourceOf({ positions, indices, columns, materials, triangleMaterials }: Mesh): FaceSource {
  return { points: new Float64Array(positions), indices, columns, materials, triangleMaterials };
}

/**
 * A solid as a mesh about `origin`, with its triangles in the source's order. A whole source triangle keeps its
 * vertices, and a piece of one blends them. A cap continues the nearest surface. A new face takes that surface's
 * attributes too, but a normal of its own and a material without textures.
 */
export async function meshOfSolid(job: Job, given: Polyhedron, source: FaceSource, origin: Vec3): Promise<RawMesh> {
  const solid = inSourceOrder(withRoundedPoints(given, source), source.indices.length / 3);
  const { columns } = source;
  const looks = new NewLooks(source);
  const vertices = new SourceVertices(source.points.length / 3);
  const normals = columns.filter(isNormals).map(({ type, bytes }) => asNumbers(type, bytes))[0];
  const firstBare = source.firstWithoutNormals ?? CAP;
  const sums = normals ? normalSums(solid, firstBare) : [];
  const indices = solid.indices.slice();
  const triangleMaterials = new Uint16Array(solid.faces.length);
  const [surface, area] = [{ positions: solid.points, indices: solid.indices }, new Float64Array(3)];

  const placeCorners = (triangle: number, face: number, facing?: Vec3): void => {
    const isOwn = solid.faces[triangle] < CAP;
    const isNew = solid.faces[triangle] >= firstBare;
    for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
      const point = solid.indices[corner];
      const vertex = isOwn ? vertexAt(solid, point, source, face) : -1;
      const normal =
        facing &&
        normals &&
        (isNew ? smoothed(facing, sums, point) : turnedNormal(source, normals, face, facing, vertex));
      if (vertex >= 0 && !normal) {
        indices[corner] = vertices.copy(point, vertex);
        continue;
      }
      const place = vectorAt(solid.points, point);
      const donor = solid.faces[triangle] === NEW_FACE ? looks.nearest(place) : face;
      const weights = isOwn ? weightsIn(source, face, place) : looks.weightsOn(donor, place);
      indices[corner] = vertices.blend(point, vectorAt(source.indices, donor), weights, normal || undefined);
    }
  };
  await inBatches(job, 'Restoring attributes', solid.faces.length, (first, end) => {
    for (let triangle = first; triangle < end; triangle++) {
      const kind = solid.faces[triangle];
      const face = kind < CAP ? kind : looks.nearest(centreOf(solid, triangle), kind === CAP);
      const material = source.triangleMaterials?.[face] ?? 0;
      triangleMaterials[triangle] = kind === NEW_FACE ? looks.bare(material) : material;
      const hasFacing = normals && areaVector(surface, triangle, area) > 0;
      if (columns.length > 0) placeCorners(triangle, face, hasFacing ? normalize(vectorAt(area, 0)) : undefined);
    }
  });
  const points = new Float64Array(columns.length > 0 ? 3 * vertices.points.length : solid.points.length);
  for (let at = 0; at < points.length; at++) {
    const from = columns.length > 0 ? 3 * vertices.points[Math.floor(at / 3)] + (at % 3) : at;
    points[at] = solid.points[from] + origin[at % 3];
  }
  const { materials } = looks;
  return { points, indices, columns: columns.map((column) => vertices.columnOf(column)), materials, triangleMaterials };
}

/** The vertex of a source triangle that lies at a point, or -1. */
function vertexAt({ points }: Polyhedron, point: number, source: FaceSource, face: number): number {
  for (let corner = 3 * face; corner < 3 * face + 3; corner++) {
    const at = 3 * source.indices[corner];
    if (
      source.points[at] === points[3 * point] &&
      source.points[at + 1] === points[3 * point + 1] &&
      source.points[at + 2] === points[3 * point + 2]
    )
      return source.indices[corner];
  }
  return -1;
}

/** New points as float32 will hold them, so that the triangles which this collapses go now and leave no crack. */
function withRoundedPoints(solid: Polyhedron, source: FaceSource): Polyhedron {
  const points = new Float64Array(new Float32Array(solid.points));
  if (points.every((value, at) => value === solid.points[at])) return solid;
  for (let corner = 0; corner < solid.indices.length; corner++) {
    const [point, face] = [solid.indices[corner], solid.faces[Math.floor(corner / 3)]];
    if (face >= CAP || vertexAt(solid, point, source, face) < 0) continue;
    for (let at = 3 * point; at < 3 * point + 3; at++) points[at] = solid.points[at];
  }
  return stitched([{ ...solid, points }]);
}

function inSourceOrder(solid: Polyhedron, sourceCount: number): Polyhedron {
  const { faces } = solid;
  const starts = new Uint32Array(sourceCount + 2);
  for (let at = 0; at < faces.length; at++) starts[Math.min(faces[at], sourceCount) + 1]++;
  for (let face = 0; face < sourceCount; face++) starts[face + 1] += starts[face];
  const order = new Uint32Array(faces.length);
  for (let at = 0; at < faces.length; at++) order[starts[Math.min(faces[at], sourceCount)]++] = at;
  return pieceOf(solid, order);
}

function centreOf({ points, indices }: Polyhedron, triangle: number): Vec3 {
  const [a, b, c] = vectorAt(indices, triangle).map((point) => vectorAt(points, point));
  return scale(add(add(a, b), c), 1 / 3);
}

function facingOf({ points, indices }: FaceSource, face: number): Vec3 {
  const [a, b, c] = vectorAt(indices, face).map((vertex) => vectorAt(points, vertex));
  return cross(subtract(b, a), subtract(c, a));
}

/** At each point, the sum of the area vectors of the triangles whose faces are numbered from `first` on. */
function normalSums({ points, indices, faces }: Polyhedron, first: number): Float64Array {
  const [sums, area] = [new Float64Array(points.length), new Float64Array(3)];
  for (let triangle = 0; triangle < faces.length; triangle++) {
    if (faces[triangle] < first) continue;
    areaVector({ positions: points, indices }, triangle, area);
    for (let at = 0; at < 9; at++) sums[3 * indices[3 * triangle + Math.floor(at / 3)] + (at % 3)] += area[at % 3];
  }
  return sums;
}

function smoothed(facing: Vec3, sums: ArrayLike<number>, point: number): Vec3 {
  const mean = normalize(vectorAt(sums, point));
  return dot(mean, facing) > SMOOTH_COSINE ? mean : facing;
}

/** A corner's normal where its face has turned against the source's; otherwise false. */
function turnedNormal(
  source: FaceSource,
  normals: ArrayLike<number>,
  face: number,
  facing: Vec3,
  vertex: number,
): Vec3 | false {
  const given = vectorAt(normals, vertex < 0 ? source.indices[3 * face] : vertex);
  if (dot(given, facing) >= 0 || dot(facingOf(source, face), facing) >= 0) return false;
  return vertex < 0 ? facing : scale(given, -1);
}

/** The barycentric coordinates of a place in a source triangle. */
function weightsIn(source: FaceSource, face: number, place: Vec3): Vec3 {
  const corners = vectorAt(source.indices, face).map((vertex) => subtract(vectorAt(source.points, vertex), place));
  const facing = facingOf(source, face);
  const [a, b, c] = corners.map((_, k) => Math.max(0, dot(cross(corners[(k + 1) % 3], corners[(k + 2) % 3]), facing)));
  return a + b + c > 0 ? scale([a, b, c], 1 / (a + b + c)) : [1, 0, 0];
}

/** What new faces take from the source. The search is built only if the source varies in a way that they would show. */
class NewLooks {
  readonly materials: Material[];
  private bareMaterial: number | undefined;
  private readonly varies: boolean;
  private bvh: Bvh | undefined;
  private last = 0;

  constructor(private readonly source: FaceSource) {
    this.materials = [...(source.materials ?? [])];
    this.varies =
      this.materials.length > 1 || source.columns.some((column) => !isNormals(column) && column.name !== UV);
  }

  nearest(place: Vec3, showsTexture = false): number {
    if (!this.varies && !(showsTexture && this.source.columns.some(({ name }) => name === UV))) return 0;
    this.bvh ??= new Bvh(roundedSurface(this.source));
    this.last = this.bvh.nearest(...place, this.last);
    return this.last;
  }

  weightsOn(face: number, place: Vec3): Vec3 {
    if (!this.bvh) return [1, 0, 0];
    distanceToTriangle(this.bvh.surface, face, ...place);
    return [1 - closest.s - closest.t, closest.s, closest.t];
  }

  bare(material: number): number {
    const { materials } = this;
    if (Object.keys(materials[material]?.textures ?? {}).length === 0) return material;
    this.bareMaterial ??= materials.push({ name: 'inside', color: [...BARE_COLOR], textures: {} }) - 1;
    checkMaterialCount(materials.length);
    return this.bareMaterial;
  }
}
