import { cross, normalize, type Vec3 } from '../../../geometry/vector.ts';
import { type Face, type FaceFinder, NO_FACE } from './faces.ts';
import { PATCH, PATCH_CORNERS } from './patch.ts';
import type { PointTree } from './point-tree.ts';
import { Polygon } from './polygon.ts';

// Lengths are in spacings of the face's points.
/** A surface ends, on average, about half a spacing past its last points. */
const RIM = 0.55;
/** A face that stops within this of another's plane is taken to meet it. */
const CREASE_REACH = 1.6;
/** How far a neighbour may bend away from a face's plane and still be part of its patch. */
const BEND = 0.4;
const LEAST_THICKNESS = 0.01;
/** A face thicker than this is only a slice of a layer of noise or leaves, and stands for up to so many more. */
const FUZZY = 0.6;
const FUZZY_GAIN = 3;
/** Faces whose normals have a smaller cosine than this meet in a crease. */
const SAME_SURFACE = 0.9;
const MAX_CREASES = 6;

function cosineBetween(a: Face, b: Face): number {
  return Math.abs(a.nx * b.nx + a.ny * b.ny + a.nz * b.nz);
}

/**
 * Gives each face its patch: the hull of its points and of the nearest on the same surface, so that patches overlap
 * and leave no crack. At a crease it ends exactly on the other face's plane, and at a free edge it has a small rim.
 */
export class Outliner {
  private readonly polygon = new Polygon();
  private readonly pairs: Float64Array;
  private readonly creases: Face[] = [];
  private thickness = 0;

  constructor(
    private readonly tree: PointTree,
    private readonly finder: FaceFinder,
  ) {
    this.pairs = new Float64Array(2 * tree.order.length);
  }

  write(face: Face, patches: Float32Array, at: number): void {
    const { polygon } = this;
    const { nx, ny, nz, box, spacing } = face;
    const normal: Vec3 = [nx, ny, nz];
    const uAxis = normalize(cross(normal, Math.abs(nx) < 0.8 ? [1, 0, 0] : [0, 1, 0]));
    const vAxis = cross(normal, uAxis);
    const centre: Vec3 = [(box.minX + box.maxX) / 2, (box.minY + box.maxY) / 2, (box.minZ + box.maxZ) / 2];
    const height = nx * centre[0] + ny * centre[1] + nz * centre[2] - face.offset;
    for (let axis = 0; axis < 3; axis++) centre[axis] -= height * normal[axis];

    polygon.wrap(this.pairs, this.gather(face, centre, uAxis, vAxis));
    const lines = this.creases.map((other) => this.meet(face, other, centre, uAxis, vAxis));
    polygon.simplify(Infinity, 1e-3 * spacing ** 2);
    polygon.widen(RIM * spacing);
    for (const line of lines) if (line) polygon.clip(line[0], line[1], line[2]);
    polygon.simplify(PATCH_CORNERS, 1e-3 * spacing ** 2);

    patches[at + PATCH.offset] = face.offset;
    const fuzz = Math.max(0, Math.min(1, face.thickness / (FUZZY * spacing) - 1));
    patches[at + PATCH.thickness] = this.thickness * (1 + FUZZY_GAIN * fuzz) + LEAST_THICKNESS * spacing;
    for (let axis = 0; axis < 3; axis++) {
      patches[at + PATCH.normal + axis] = normal[axis];
      patches[at + PATCH.centre + axis] = centre[axis];
      for (let corner = 0; corner < PATCH_CORNERS; corner++) {
        const from = Math.min(corner, polygon.count - 1);
        patches[at + PATCH.corners + 3 * corner + axis] =
          centre[axis] + polygon.us[from] * uAxis[axis] + polygon.vs[from] * vAxis[axis];
      }
    }
  }

  /** The points of the face last written that lie right on one of its creases, and so on two surfaces. */
  *pointsOnCreases(index: number): Generator<number> {
    const { points } = this.tree;
    const { faces, faceOf } = this.finder;
    const { box, spacing } = faces[index];
    for (const { nx, ny, nz, offset } of this.creases) {
      for (let point = box.first; point < box.end; point++) {
        const height = nx * points[3 * point] + ny * points[3 * point + 1] + nz * points[3 * point + 2] - offset;
        if (Math.abs(height) < LEAST_THICKNESS * spacing && faceOf[point] === index) yield point;
      }
    }
  }

  /** Lists in `pairs` the nearby points of the face's surface, and in `creases` the other surfaces that it meets. */
  private gather(face: Face, centre: Vec3, uAxis: Vec3, vAxis: Vec3): number {
    const { pairs } = this;
    const { points } = this.tree;
    const { faces, faceOf } = this.finder;
    const { nx, ny, nz, box, spacing, reach } = face;
    const [[cx, cy, cz], [ux, uy, uz], [vx, vy, vz]] = [centre, uAxis, vAxis];
    const [minX, minY, minZ] = [box.minX - reach, box.minY - reach, box.minZ - reach];
    const [maxX, maxY, maxZ] = [box.maxX + reach, box.maxY + reach, box.maxZ + reach];
    const tolerance = 2 * face.thickness + BEND * spacing;
    this.creases.length = 0;
    let count = 0;
    let thickness = face.thickness;
    let lastFace = NO_FACE;
    let isSameSurface = false;
    for (const leaf of this.tree.leavesNear(box, reach, false, [])) {
      for (let point = leaf.first; point < leaf.end; point++) {
        const x = points[3 * point];
        const y = points[3 * point + 1];
        const z = points[3 * point + 2];
        if (x < minX || x > maxX || y < minY || y > maxY || z < minZ || z > maxZ) continue;
        if (faceOf[point] !== lastFace) {
          lastFace = faceOf[point];
          isSameSurface = lastFace !== NO_FACE && this.continues(face, faces[lastFace]);
        }
        const height = Math.abs(nx * (x - cx) + ny * (y - cy) + nz * (z - cz));
        if (!isSameSurface || height > tolerance) continue;
        if (height > thickness) thickness = height;
        pairs[2 * count] = ux * (x - cx) + uy * (y - cy) + uz * (z - cz);
        pairs[2 * count++ + 1] = vx * (x - cx) + vy * (y - cy) + vz * (z - cz);
      }
    }
    this.thickness = face.isRough ? face.thickness : thickness;
    return count;
  }

  /** Notes the other face as a crease if it does not. */
  private continues(face: Face, other: Face): boolean {
    if (face.isRough || other.isRough || cosineBetween(face, other) > SAME_SURFACE) return true;
    const { creases } = this;
    const isKnown = creases.some(
      (known) =>
        cosineBetween(known, other) > 0.999 && Math.abs(Math.abs(known.offset) - Math.abs(other.offset)) < face.spacing,
    );
    if (!isKnown && creases.length < MAX_CREASES) creases.push(other);
    return false;
  }

  /** If the polygon lies to one side of the other face, stretches it to their crease and returns the line to cut at. */
  private meet(face: Face, other: Face, centre: Vec3, uAxis: Vec3, vAxis: Vec3): Vec3 | undefined {
    const { polygon } = this;
    const along = (axis: Vec3): number => other.nx * axis[0] + other.ny * axis[1] + other.nz * axis[2];
    let [a, b, c] = [along(uAxis), along(vAxis), along(centre) - other.offset];
    let middle = 0;
    for (let corner = 0; corner < polygon.count; corner++)
      middle += (a * polygon.us[corner] + b * polygon.vs[corner] + c) / polygon.count;
    const scale = (middle < 0 ? -1 : 1) / Math.sqrt(a * a + b * b);
    [a, b, c] = [a * scale, b * scale, c * scale];
    const slack = (this.thickness + other.thickness) * Math.abs(scale) + 2 * LEAST_THICKNESS * face.spacing;
    const feet: number[] = [];
    for (let corner = 0; corner < polygon.count; corner++) {
      const [u, v] = [polygon.us[corner], polygon.vs[corner]];
      const gap = a * u + b * v + c;
      if (gap < -2 * slack) return undefined;
      if (gap > 0 && gap < CREASE_REACH * face.spacing) feet.push(u - gap * a, v - gap * b);
    }
    for (let at = 0; at < feet.length; at += 2) polygon.include(feet[at], feet[at + 1]);
    return middle * scale > slack ? [a, b, c + slack / 2] : undefined;
  }
}
