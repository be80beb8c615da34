import { type Face, faceOf, NO_FACE } from './faces.ts';
import { boxes, ends, firsts, found, leafFaces, leavesNear, MAX_POINTS, points } from './point-tree.ts';
import { findExtremes, inner, pairs } from './polygon.ts';

/** How far, in spacings, a neighbour may bend away from a face's plane and still be part of its patch. */
const BEND = 0.4;
/** Faces whose normals have a smaller cosine than this meet in a crease. */
const SAME_SURFACE = 0.9;
const MAX_CREASES = 6;
/** A face of this many points starts from its corners, which show most of the leaves around it to add nothing. */
const LARGE_FACE = 48;
/** Another face's leaf is passed over if the patch already comes within this fraction of its reach of holding it. */
const SLACK = 0.6;

/** The frame of the face that is being outlined: its centre, and its u and v axes. */
export const frame = new Float64Array(9);
/** The least and greatest u, then v, of each leaf in `found`. */
const extents = new Float64Array(4 * MAX_POINTS);
const corners = new Int32Array(4);

function cosineBetween(a: Face, b: Face): number {
  return Math.abs(a.nx * b.nx + a.ny * b.ny + a.nz * b.nz);
}

/** Lists in `pairs` the points of a face's surface that are within its reach, and finds the other surfaces there. */
export class Surroundings {
  count = 0;
  /** The greatest height of the pairs' points over the face's plane. */
  thickness = 0.5;
  readonly creases: Face[] = [];

  constructor(private readonly faces: Face[]) {}

  gather(index: number): void {
    const face = this.faces[index];
    this.creases.length = 0;
    this.count = 0;
    this.thickness = face.thickness;
    const near = leavesNear(face, face.reach, 0);
    let leaves = 0;
    for (let at = 0; at < near; at++)
      if (leafFaces[found[at]] < 0 || this.continues(face, leafFaces[found[at]])) found[leaves++] = found[at];
    if (face.count >= LARGE_FACE) this.gatherFromCorners(index, leaves);
    else for (let at = 0; at < leaves; at++) this.scan(face, found[at]);
  }

  private gatherFromCorners(index: number, leaves: number): void {
    const face = this.faces[index];
    findExtents(face, leaves);
    for (let corner = 0; corner < 4; corner++) {
      if (found[corners[corner]] >= 0) this.scan(face, found[corners[corner]]);
      found[corners[corner]] = -1;
    }
    if (this.count > 0) findExtremes(this.count);
    const isKnown = this.count > 0;
    for (let at = 0; at < leaves; at++) {
      const leaf = found[at];
      if (leaf < 0) continue;
      const slack = leafFaces[leaf] === index ? 0 : SLACK * face.reach;
      const isHeld =
        extents[4 * at] >= inner[0] - slack &&
        extents[4 * at + 1] <= inner[1] + slack &&
        extents[4 * at + 2] >= inner[2] - slack &&
        extents[4 * at + 3] <= inner[3] + slack;
      if (!(isKnown && isHeld && leafFaces[leaf] >= 0)) this.scan(face, leaf);
    }
  }

  private scan(face: Face, leaf: number): void {
    const { nx, ny, nz, reach } = face;
    const minX = face.minX - reach;
    const minY = face.minY - reach;
    const minZ = face.minZ - reach;
    const maxX = face.maxX + reach;
    const maxY = face.maxY + reach;
    const maxZ = face.maxZ + reach;
    const tolerance = 2 * face.thickness + BEND * face.spacing;
    let { count, thickness } = this;
    let lastFace = leafFaces[leaf];
    let isSameSurface = lastFace !== NO_FACE;
    for (let point = firsts[leaf], end = ends[leaf]; point < end; point++) {
      let x = points[3 * point];
      let y = points[3 * point + 1];
      let z = points[3 * point + 2];
      if (x < minX || x > maxX || y < minY || y > maxY || z < minZ || z > maxZ) continue;
      if (faceOf[point] !== lastFace) {
        lastFace = faceOf[point];
        isSameSurface = lastFace !== NO_FACE && this.continues(face, lastFace);
      }
      x -= frame[0];
      y -= frame[1];
      z -= frame[2];
      const height = Math.abs(nx * x + ny * y + nz * z);
      if (!isSameSurface || height > tolerance) continue;
      if (height > thickness) thickness = height;
      pairs[2 * count] = frame[3] * x + frame[4] * y + frame[5] * z;
      pairs[2 * count++ + 1] = frame[6] * x + frame[7] * y + frame[8] * z;
    }
    this.count = count;
    this.thickness = thickness;
  }

  /** Notes the other face as a crease if it does not. */
  private continues(face: Face, index: number): boolean {
    const other = this.faces[index];
    if (face.isRough || other.isRough || cosineBetween(face, other) > SAME_SURFACE) return true;
    const { creases } = this;
    for (let at = 0; at < creases.length; at++) {
      const known = creases[at];
      if (
        cosineBetween(known, other) > 0.999 &&
        Math.abs(Math.abs(known.offset) - Math.abs(other.offset)) < face.spacing
      )
        return false;
    }
    if (creases.length < MAX_CREASES) creases.push(other);
    return false;
  }
}

const furthest = new Float64Array(4);

/** Fills in `extents` for the part of each leaf that is within reach, and `corners` with those that go furthest. */
function findExtents(face: Face, leaves: number): void {
  const { reach } = face;
  for (let corner = 0; corner < 4; corner++) furthest[corner] = -Infinity;
  for (let index = 0; index < leaves; index++) {
    const at = 6 * found[index];
    const minX = Math.max(boxes[at], face.minX - reach);
    const minY = Math.max(boxes[at + 1], face.minY - reach);
    const minZ = Math.max(boxes[at + 2], face.minZ - reach);
    const halfX = (Math.min(boxes[at + 3], face.maxX + reach) - minX) / 2;
    const halfY = (Math.min(boxes[at + 4], face.maxY + reach) - minY) / 2;
    const halfZ = (Math.min(boxes[at + 5], face.maxZ + reach) - minZ) / 2;
    for (let axis = 0, row = 3; axis < 4; axis += 2, row += 3) {
      const middle =
        frame[row] * (minX + halfX - frame[0]) +
        frame[row + 1] * (minY + halfY - frame[1]) +
        frame[row + 2] * (minZ + halfZ - frame[2]);
      const half = Math.abs(frame[row]) * halfX + Math.abs(frame[row + 1]) * halfY + Math.abs(frame[row + 2]) * halfZ;
      extents[4 * index + axis] = middle - half;
      extents[4 * index + axis + 1] = middle + half;
    }
    for (let corner = 0; corner < 4; corner++) {
      const out =
        (corner & 1 ? extents[4 * index + 1] : -extents[4 * index]) +
        (corner & 2 ? extents[4 * index + 3] : -extents[4 * index + 2]);
      if (out <= furthest[corner]) continue;
      furthest[corner] = out;
      corners[corner] = index;
    }
  }
}
