// Whether triangles bound a printable solid, by exact brute force that shares no code with the tools.
import { readFileSync } from 'node:fs';
import { Triangle, Vector3 } from 'three';
import { topologyOf } from './mesh-checks.ts';

// These work on numbers and on big integers alike.
const minus = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
const edgesOf = (corners) => corners.map((corner, at) => minus(corners[(at + 1) % corners.length], corner));
const normalOf = ([a, b, c]) => cross(minus(b, a), minus(c, a));
const exactly = (corners) => corners.map((corner) => corner.map((value) => BigInt(Math.round(value * 2 ** 200))));

/** The separating axis test, for a triangle and a triangle or a segment. */
function hasGap(face, other, marginOf) {
  const separates = (axis) => {
    const margin = marginOf(axis);
    const [ones, others] = [face, other].map((corners) => corners.map((corner) => dot(minus(corner, face[0]), axis)));
    const isAbove = (highs, lows) => highs.every((high) => lows.every((low) => high - low > margin));
    return isAbove(ones, others) || isAbove(others, ones);
  };
  const normal = normalOf(face);
  return (
    separates(normal) ||
    [...edgesOf(face), ...edgesOf(other)].some((edge) => separates(cross(normal, edge))) ||
    (other.length === 3 && separates(normalOf(other))) ||
    edgesOf(face).some((edge) => edgesOf(other).some((theirs) => separates(cross(edge, theirs))))
  );
}

function areApart(face, other) {
  const size = Math.max(...[...face, ...other].flatMap((corner) => minus(corner, face[0]).map(Math.abs)));
  return (
    hasGap(face, other, (axis) => 1e-13 * size * Math.sqrt(dot(axis, axis))) ||
    hasGap(exactly(face), exactly(other), () => 0n)
  );
}

/** Whether two triangles have more in common than the corners and the edge that they share. */
function meet(one: number[][], other: number[][]) {
  const isIn = (corners) => (point) => corners.some((corner) => corner.every((value, axis) => value === point[axis]));
  const [own, theirs] = [one.filter((point) => !isIn(other)(point)), other.filter((point) => !isIn(one)(point))];
  if (own.length === 3) return !areApart(one, other);
  if (own.length === 2) return !areApart(one, theirs) || !areApart(other, own);
  if (own.length === 0) return true;
  const hinge = one.filter(isIn(other));
  if (dot(normalOf([...hinge, ...own]), normalOf([...hinge, ...theirs])) < 0) return false;
  const [first, second] = [own, theirs].map((apex) => normalOf(exactly([...hinge, ...apex])));
  return dot(first, second) > 0n && cross(first, second).every((value) => value === 0n);
}

/** The pairs that cross, overlap or touch. Every pair whose boxes overlap is tested. */
export function contactsOf(faces: Triangle[]) {
  const boxes = faces.map(({ a, b, c }, index) => ({
    index,
    corners: [a, b, c].map((corner) => corner.toArray()),
    min: a.clone().min(b).min(c),
    max: a.clone().max(b).max(c),
  }));
  boxes.sort((one, other) => one.min.x - other.min.x);
  const pairs: number[][] = [];
  for (const [at, { index, corners, min, max }] of boxes.entries()) {
    for (let next = at + 1; next < boxes.length && boxes[next].min.x <= max.x; next++) {
      const other = boxes[next];
      if (other.min.y > max.y || other.max.y < min.y || other.min.z > max.z || other.max.z < min.z) continue;
      if (meet(corners, other.corners)) pairs.push([index, other.index]);
    }
  }
  return pairs;
}

export function volumeOf(faces: Triangle[]) {
  const from = (corner: Vector3) => corner.clone().sub(faces[0].a);
  return faces.reduce((sum, { a, b, c }) => sum + from(a).dot(from(b).cross(from(c))) / 6, 0);
}

export const NO_FAULTS = { borders: 0, repeatedEdges: 0, flat: 0, contacts: 0, isInsideOut: false };

export function faultsOf(faces: Triangle[]): typeof NO_FAULTS {
  const { borders, repeatedEdges } = topologyOf(faces);
  const isFlat = ({ a, b, c }) => normalOf(exactly([[...a], [...b], [...c]])).every((value) => value === 0n);
  const flat = faces.filter((face) => face.getArea() < 1e-9 * face.a.distanceToSquared(face.b) + 1e-60 && isFlat(face));
  return {
    borders: borders.length,
    repeatedEdges,
    flat: flat.length,
    contacts: flat.length > 0 ? Number.NaN : contactsOf(faces).length,
    isInsideOut: !(volumeOf(faces) > 0),
  };
}

/** The triangles of an STL file, as a slicer reads them. */
export function facesOfStl(path: string) {
  const bytes = readFileSync(path);
  const count = bytes.readUInt32LE(80);
  const values =
    bytes.length === 84 + 50 * count
      ? Array.from({ length: 9 * count }, (_, at) => bytes.readFloatLE(96 + 50 * Math.floor(at / 9) + 4 * (at % 9)))
      : [...bytes.toString().matchAll(/vertex (.*)/g)].flatMap(([, place]) => place.trim().split(/\s+/).map(Number));
  const corner = (at) => new Vector3().fromArray(values, at).addScalar(0);
  return Array.from(
    { length: values.length / 9 },
    (_, face) => new Triangle(corner(9 * face), corner(9 * face + 3), corner(9 * face + 6)),
  );
}
