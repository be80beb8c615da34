// Grows a region: connected triangles near one plane, which is fitted again each time that they double.

import { add, sub } from '../../../parallel/lanes.as';
import { dot, length, vector, xOf, yOf, zOf } from '../../../parallel/vectors.as.ts';
import { floatAt, intAt, NONE, setFloat, setInt } from './arrays.as';
import { after, firstAt, nextVertex, normalOf, positionOf, previousVertex, triangleOf, vertexAt } from './mesh.as';
import { normalize, normalOn, zero } from './vector.as';

/** The region's triangles and vertices, and how many there are of each. */
export let regionTriangles: usize = 0;
export let regionVertices: usize = 0;
export let regionSize = 0;
export let regionVertexCount = 0;
/** The last growth that each was part of. A triangle of a face that is taken has `TAKEN`. */
export let triangleMarks: usize = 0;
export let vertexMarks: usize = 0;
export let mark = 0;

export let regionArea: f64 = 0;
/** The root mean square distance of its vertices from its plane. */
export let regionSpread: f64 = 0;
export let planeX: f64 = 0;
export let planeY: f64 = 0;
export let planeZ: f64 = 0;
export let planeOffset: f64 = 0;

// Explained in flat-faces.ts.
export let maxSpread: f64 = 0;

const TAKEN = i32.MAX_VALUE;
/** A triangle is no part of a face that it is tilted from by more than this cosine. */
const MIN_FACING: f32 = 0.5;
/** In noise, a vertex stands out about this many times as far as the least rise to a neighbour. */
const RISES: f32 = 5;

/**
 * Grows from `seed` to at most `most` triangles, of which the first `trusted` may be at any distance. Returns false
 * as soon as the region is seen to curve.
 */
export function growRegion(seed: i32, tolerance: f64, most: i32, trusted: i32): bool {
  if (intAt(triangleMarks, seed) === TAKEN) return false;
  mark++;
  regionSize = regionVertexCount = 0;
  addTriangle(seed);
  fitPlane();
  for (let index = 0, fitted = 1; index < regionVertexCount && regionSize < most; index++) {
    for (let corner = firstAt(intAt(regionVertices, index)); corner !== NONE; corner = after(corner)) {
      const triangle = triangleOf(corner);
      if (intAt(triangleMarks, triangle) >= mark) continue;
      if ((regionSize < trusted || isWithin(triangle, tolerance)) && facingOf(triangle) >= MIN_FACING)
        addTriangle(triangle);
    }
    if (regionSize < 2 * fitted) continue;
    fitted = regionSize;
    fitPlane();
    if (regionSpread > maxSpread * tolerance) return false;
  }
  if (regionSize > 1) fitPlane();
  return regionSpread <= maxSpread * tolerance;
}

function addTriangle(triangle: i32): void {
  setInt(regionTriangles, regionSize++, triangle);
  setInt(triangleMarks, triangle, mark);
  for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
    if (intAt(vertexMarks, vertexAt(corner)) !== mark) setInt(regionVertices, regionVertexCount++, vertexAt(corner));
    setInt(vertexMarks, vertexAt(corner), mark);
  }
}

/** The plane is square to the triangles' summed normal, through the vertices' mean. */
function fitPlane(): void {
  let x: f64 = 0;
  let y: f64 = 0;
  let z: f64 = 0;
  regionArea = 0;
  for (let index = 0; index < regionSize; index++) {
    // A sliver's normal would cancel to noise in float32.
    const at = 3 * intAt(regionTriangles, index);
    const a = positionOf(vertexAt(at));
    const b = positionOf(vertexAt(at + 1));
    const c = positionOf(vertexAt(at + 2));
    const ux = f64(xOf(b)) - xOf(a);
    const uy = f64(yOf(b)) - yOf(a);
    const uz = f64(zOf(b)) - zOf(a);
    const vx = f64(xOf(c)) - xOf(a);
    const vy = f64(yOf(c)) - yOf(a);
    const vz = f64(zOf(c)) - zOf(a);
    x += uy * vz - uz * vy;
    y += uz * vx - ux * vz;
    z += ux * vy - uy * vx;
    regionArea += length(normalOn(a, b, c)) / 2;
  }
  const size = sqrt(x * x + y * y + z * z);
  planeX = x / size;
  planeY = y / size;
  planeZ = z / size;
  planeOffset = 0;
  let sum: f64 = 0;
  for (let index = 0; index < regionVertexCount; index++) sum += heightOf(intAt(regionVertices, index));
  planeOffset = sum / regionVertexCount;
  let squares: f64 = 0;
  for (let index = 0; index < regionVertexCount; index++) {
    const height = heightOf(intAt(regionVertices, index));
    squares += height * height;
  }
  regionSpread = sqrt(squares / regionVertexCount);
}

function heightOf(vertex: i32): f64 {
  const position = positionOf(vertex);
  return planeX * xOf(position) + planeY * yOf(position) + planeZ * zOf(position) - planeOffset;
}

function isWithin(triangle: i32, tolerance: f64): bool {
  for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++)
    if (abs(heightOf(vertexAt(corner))) > tolerance) return false;
  return true;
}

/** The cosine between a triangle and the plane. One with no area lies in any. */
function facingOf(triangle: i32): f32 {
  const normal = normalOf(triangle);
  return length(normal) > 0 ? dot(vector(f32(planeX), f32(planeY), f32(planeZ)), normal) / length(normal) : 1;
}

export function flagRegion(flags: usize): void {
  for (let index = 0; index < regionSize; index++) store<u8>(flags + intAt(regionTriangles, index), 1);
}

/** How far each of the region's first vertices stands out from its neighbours. */
export function findBumps(bumps: usize, count: i32): void {
  for (let index = 0; index < count; index++) {
    const vertex = intAt(regionVertices, index);
    let normal = zero();
    let offset = zero();
    let valence: f32 = 0;
    let leastRise: f32 = Infinity;
    for (let corner = firstAt(vertex); corner !== NONE; corner = after(corner), valence++) {
      const next = positionOf(nextVertex(corner));
      leastRise = min(leastRise, f32(abs(heightOf(nextVertex(corner)) - heightOf(vertex))));
      normal = add(normal, normalOn(positionOf(vertex), next, positionOf(previousVertex(corner))));
      offset = add(offset, sub(next, positionOf(vertex)));
    }
    // Along a rib or a groove, some neighbour is level with the vertex.
    setFloat(bumps, index, max(-RISES * leastRise, min(RISES * leastRise, dot(normalize(normal), offset) / valence)));
  }
}

/** Of the triangles that share an edge with the region, and face as it does by more than `cosine`. */
export function areaBeside(areas: usize, cosine: f32): f64 {
  let area: f64 = 0;
  for (let index = 0; index < regionVertexCount; index++) {
    for (let corner = firstAt(intAt(regionVertices, index)); corner !== NONE; corner = after(corner)) {
      const triangle = triangleOf(corner);
      if (
        intAt(vertexMarks, nextVertex(corner)) === mark &&
        intAt(triangleMarks, triangle) !== mark &&
        facingOf(triangle) > cosine
      )
        area += floatAt(areas, triangle);
    }
  }
  return area;
}

/** No later region may enter it. It keeps only the vertices within any `slack` of its plane. */
export function takeRegion(slack: f64): void {
  for (let index = 0; index < regionSize; index++) setInt(triangleMarks, intAt(regionTriangles, index), TAKEN);
  let count = 0;
  for (let index = 0; index < regionVertexCount; index++) {
    const vertex = intAt(regionVertices, index);
    if (slack === 0 || abs(heightOf(vertex)) < slack) setInt(regionVertices, count++, vertex);
  }
  regionVertexCount = count;
}
