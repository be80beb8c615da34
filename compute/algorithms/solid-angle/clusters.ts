/** Edges, and triangles, are passed over in runs of this many. */
export const CLUSTER = 16;
export const CONE_WORDS = 8;
/** Covers rounding to float32. */
const SLACK = 1e-5;

/** Writes the centre and radius of a ball round the first `count` triples of `members`. */
function enclose(members: Float64Array, count: number, into: Float32Array, at: number): void {
  for (let axis = 0; axis < 3; axis++) {
    let least = Infinity;
    let greatest = -Infinity;
    for (let member = 0; member < count; member++) {
      least = Math.min(least, members[3 * member + axis]);
      greatest = Math.max(greatest, members[3 * member + axis]);
    }
    into[at + axis] = (least + greatest) / 2;
  }
  let farthest = 0;
  for (let from = 0; from < 3 * count; from += 3) {
    const squared =
      (members[from] - into[at]) ** 2 +
      (members[from + 1] - into[at + 1]) ** 2 +
      (members[from + 2] - into[at + 2]) ** 2;
    farthest = Math.max(farthest, squared);
  }
  into[at + 3] = Math.sqrt(farthest) + SLACK;
}

/** A ball round each run of triangles. */
export function triangleSpheres(points: Float64Array, indices: Uint32Array): Float32Array {
  const spheres = new Float32Array(4 * Math.ceil(indices.length / (3 * CLUSTER)));
  const corners = new Float64Array(9 * CLUSTER);
  for (let first = 0, at = 0; first < indices.length; first += 3 * CLUSTER, at += 4) {
    const count = Math.min(3 * CLUSTER, indices.length - first);
    for (let to = 0; to < 3 * count; to++) corners[to] = points[3 * indices[first + ((to / 3) | 0)] + (to % 3)];
    enclose(corners, count, spheres, at);
  }
  return spheres;
}

/**
 * For each run of edges, a ball round their middles, then an axis and the sine of the widest angle between it and a
 * normal. With `v` from the eye to the ball's centre, no edge is a silhouette if `|axis · v| > sine |v| + radius`.
 */
export function edgeCones(points: Float64Array, planes: Float64Array, edges: Int32Array): Float32Array {
  const cones = new Float32Array(CONE_WORDS * Math.ceil(edges.length / (4 * CLUSTER)));
  const [middles, normals] = [new Float64Array(3 * CLUSTER), new Float64Array(6 * CLUSTER)];
  for (let first = 0, at = 0; first < edges.length; first += 4 * CLUSTER, at += CONE_WORDS) {
    const count = Math.min(CLUSTER, (edges.length - first) / 4);
    for (let edge = 0, from = first; edge < count; edge++, from += 4) {
      const own = 4 * edges[from + 2];
      const beside = edges[from + 3];
      // Turning both of an edge's normals round changes nothing, so a mesh's orientation does not matter.
      const agreement = planes[own] * normals[0] + planes[own + 1] * normals[1] + planes[own + 2] * normals[2];
      const turn = edge > 0 && agreement < 0 ? -1 : 1;
      for (let axis = 0; axis < 3; axis++) {
        middles[3 * edge + axis] = (points[3 * edges[from] + axis] + points[3 * edges[from + 1] + axis]) / 2;
        normals[6 * edge + axis] = turn * planes[own + axis];
        normals[6 * edge + 3 + axis] = -turn * Math.sign(beside) * planes[4 * Math.abs(beside) + axis];
      }
    }
    enclose(middles, count, cones, at);
    encloseDirections(normals, 2 * count, cones, at + 4);
  }
  return cones;
}

/** For each four edges, the four terms of their own planes and then of those beside them, turned to run with the edge. */
export function edgeSides(planes: Float64Array, edges: Int32Array, sides: Float32Array): Float32Array {
  for (let edge = 0; 4 * edge < edges.length; edge++) {
    const at = 32 * (edge >> 2) + (edge & 3);
    const own = edges[4 * edge + 2];
    const beside = edges[4 * edge + 3];
    for (let term = 0; term < 4; term++) {
      sides[at + 4 * term] = planes[4 * own + term];
      sides[at + 16 + 4 * term] = Math.sign(beside) * planes[4 * Math.abs(beside) + term];
    }
  }
  return sides;
}

/** A border's missing normal is zero, which opens the cone fully. */
function encloseDirections(normals: Float64Array, count: number, into: Float32Array, at: number): void {
  enclose(normals, count, into, at);
  const size = Math.hypot(into[at], into[at + 1], into[at + 2]) || 1;
  const [x, y, z] = [into[at] / size, into[at + 1] / size, into[at + 2] / size];
  let cosine = 1;
  for (let from = 0; from < 3 * count; from += 3)
    cosine = Math.min(cosine, normals[from] * x + normals[from + 1] * y + normals[from + 2] * z);
  into.set([x, y, z, (cosine > 0 ? Math.sqrt(1 - cosine * cosine) : 1) + SLACK], at);
}
