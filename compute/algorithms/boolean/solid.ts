import { type Bounds, boundsOfPoints } from '../../geometry/bounds.ts';
import { areaVector, type Surface } from '../../geometry/distance/closest-point.ts';
import { enclosedVolume } from '../../geometry/enclosed-volume.ts';
import { openVertices } from '../../geometry/topology/open-vertices.ts';
import { VertexWelder } from '../../geometry/weld.ts';

/** In `faces`: a cap over a hole in a mesh, and surface that an operation made. */
export const CAP = 2 ** 32 - 2;
export const NEW_FACE = 2 ** 32 - 1;

/** Triangles that face outwards, with as many running each way along every edge. No two points are at one place. */
export interface Polyhedron {
  points: Float64Array;
  indices: Uint32Array;
  /** For each triangle, the triangle of the source meshes that it is a piece of; or `CAP` or `NEW_FACE`. */
  faces: Uint32Array;
}

export function newSolid(points: Float64Array, indices: Uint32Array): Polyhedron {
  return { points, indices, faces: new Uint32Array(indices.length / 3).fill(NEW_FACE) };
}

/** Some triangles of a solid, with only the points that they use. A triangle given as `~t` is turned over. */
export function pieceOf(solid: Polyhedron, triangles: ArrayLike<number>): Polyhedron {
  const places = new Uint32Array(solid.points.length / 3);
  const points = new Float64Array(Math.min(solid.points.length, 9 * triangles.length));
  const [indices, faces] = [new Uint32Array(3 * triangles.length), new Uint32Array(triangles.length)];
  let count = 0;
  for (let at = 0; at < triangles.length; at++) {
    const isTurned = triangles[at] < 0;
    const triangle = isTurned ? ~triangles[at] : triangles[at];
    faces[at] = solid.faces[triangle];
    for (let k = 0; k < 3; k++) {
      const point = solid.indices[3 * triangle + (isTurned ? (3 - k) % 3 : k)];
      if (places[point] === 0) {
        for (let axis = 0; axis < 3; axis++) points[3 * count + axis] = solid.points[3 * point + axis];
        places[point] = ++count;
      }
      indices[3 * at + k] = places[point] - 1;
    }
  }
  return { points: points.subarray(0, 3 * count), indices, faces };
}

export function pieceWhere(solid: Polyhedron, isKept: (triangle: number) => boolean): Polyhedron {
  const kept = new Int32Array(solid.faces.length);
  let count = 0;
  for (let triangle = 0; triangle < kept.length; triangle++) if (isKept(triangle)) kept[count++] = triangle;
  return count === kept.length ? solid : pieceOf(solid, kept.subarray(0, count));
}

/** Pieces as one, with equal points made one and without the triangles that this collapses. */
export function stitched(pieces: Polyhedron[]): Polyhedron {
  const welder = new VertexWelder(pieces.reduce((sum, { points }) => sum + points.length / 3, 0));
  const faces = new Uint32Array(pieces.reduce((sum, piece) => sum + piece.faces.length, 0));
  const indices = new Uint32Array(3 * faces.length);
  let count = 0;
  for (const piece of pieces) {
    const { points } = piece;
    const places = new Uint32Array(points.length / 3);
    for (let at = 0; at < places.length; at++)
      places[at] = welder.indexOf(points[3 * at], points[3 * at + 1], points[3 * at + 2]);
    for (let triangle = 0; triangle < piece.faces.length; triangle++) {
      const a = places[piece.indices[3 * triangle]];
      const b = places[piece.indices[3 * triangle + 1]];
      const c = places[piece.indices[3 * triangle + 2]];
      if (a === b || b === c || c === a) continue;
      indices[3 * count] = a;
      indices[3 * count + 1] = b;
      indices[3 * count + 2] = c;
      faces[count++] = piece.faces[triangle];
    }
  }
  return { points: welder.points, indices: indices.subarray(0, 3 * count), faces: faces.subarray(0, count) };
}

export function boundsOfSolid({ points }: Polyhedron): Bounds {
  return boundsOfPoints(points);
}

export function turnedOver(solid: Polyhedron): Polyhedron {
  return pieceOf(
    solid,
    new Int32Array(solid.faces.length).map((_, triangle) => ~triangle),
  );
}

/** For the searches, which work in float32. */
export function roundedSurface({ points, indices }: Pick<Polyhedron, 'points' | 'indices'>): Surface {
  return { positions: new Float32Array(points), indices };
}

export function hasBorder(solid: Polyhedron): boolean {
  return openVertices(roundedSurface(solid)).some(Boolean);
}

export function areaAndVolumeOf({ points, indices }: Polyhedron): { area: number; volume: number } {
  const [surface, normal] = [{ positions: points, indices }, new Float64Array(3)];
  let area = 0;
  for (let triangle = 0; 3 * triangle < indices.length; triangle++) area += areaVector(surface, triangle, normal) / 2;
  return { area, volume: enclosedVolume(surface) };
}
