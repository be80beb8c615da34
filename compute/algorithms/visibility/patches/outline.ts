import { type Face, faceOf } from './faces.ts';
import { PATCH, PATCH_CORNERS } from './patch.ts';
import { points } from './point-tree.ts';
import { Polygon, pairs, us, vs } from './polygon.ts';
import { frame, Surroundings } from './surroundings.ts';

// Lengths are in spacings of the face's points.
/** A surface ends, on average, about half a spacing past its last points. */
const RIM = 0.55;
/** A face that stops within this of another's plane is taken to meet it. */
const CREASE_REACH = 1.6;
const LEAST_THICKNESS = 0.01;
/** A face thicker than this is only a slice of a layer of noise or leaves, and stands for up to so many more. */
const FUZZY = 0.6;
const FUZZY_GAIN = 3;

/**
 * Gives each face its patch: the hull of its points and of the nearest on the same surface, so that patches overlap
 * and leave no crack. At a crease it ends exactly on the other face's plane, and at a free edge it has a small rim.
 */
export class Outliner {
  private readonly polygon = new Polygon();
  private readonly around: Surroundings;
  /** The a, b and c of each line to cut the polygon at. */
  private readonly cuts: number[] = [];

  constructor(private readonly faces: Face[]) {
    this.around = new Surroundings(faces);
  }

  write(index: number, patches: Float32Array, at: number): void {
    const { polygon, around, cuts } = this;
    const face = this.faces[index];
    const { spacing } = face;
    setFrame(face);
    around.gather(index);
    const thickness = face.isRough ? face.thickness : around.thickness;
    polygon.wrap(around.count);
    cuts.length = 0;
    for (const other of around.creases) this.meet(face, other, thickness);
    const leastArea = 1e-3 * spacing * spacing;
    polygon.simplify(Infinity, leastArea);
    polygon.widen(RIM * spacing);
    for (let cut = 0; cut < cuts.length; cut += 3) polygon.clip(cuts[cut], cuts[cut + 1], cuts[cut + 2]);
    polygon.simplify(PATCH_CORNERS, leastArea);

    const fuzz = Math.max(0, Math.min(1, face.thickness / (FUZZY * spacing) - 1));
    patches[at + PATCH.normal] = face.nx;
    patches[at + PATCH.normal + 1] = face.ny;
    patches[at + PATCH.normal + 2] = face.nz;
    patches[at + PATCH.offset] = face.offset;
    patches[at + PATCH.thickness] = thickness * (1 + FUZZY_GAIN * fuzz) + LEAST_THICKNESS * spacing;
    for (let axis = 0; axis < 3; axis++) {
      patches[at + PATCH.centre + axis] = frame[axis];
      for (let corner = 0; corner < PATCH_CORNERS; corner++) {
        const from = Math.min(corner, polygon.count - 1);
        patches[at + PATCH.corners + 3 * corner + axis] =
          frame[axis] + us[from] * frame[3 + axis] + vs[from] * frame[6 + axis];
      }
    }
  }

  /** Adds to `list` the points of the face last written that lie right on one of its creases, and so on two surfaces. */
  listPointsOnCreases(index: number, list: number[]): void {
    const { first, end, spacing } = this.faces[index];
    for (const { nx, ny, nz, offset } of this.around.creases) {
      for (let point = first; point < end; point++) {
        const height = nx * points[3 * point] + ny * points[3 * point + 1] + nz * points[3 * point + 2] - offset;
        if (Math.abs(height) < LEAST_THICKNESS * spacing && faceOf[point] === index) list.push(point);
      }
    }
  }

  /** If the polygon lies to one side of the other face, stretches it to their crease and notes the line to cut at. */
  private meet(face: Face, other: Face, thickness: number): void {
    const { polygon } = this;
    let a = alongNormal(other, 3);
    let b = alongNormal(other, 6);
    let c = alongNormal(other, 0) - other.offset;
    let middle = 0;
    for (let corner = 0; corner < polygon.count; corner++) middle += a * us[corner] + b * vs[corner] + c;
    middle /= polygon.count;
    const scale = (middle < 0 ? -1 : 1) / Math.sqrt(a * a + b * b);
    a *= scale;
    b *= scale;
    c *= scale;
    const slack = (thickness + other.thickness) * Math.abs(scale) + 2 * LEAST_THICKNESS * face.spacing;
    // The pairs have been wrapped, so their room is free for the corners' feet on the crease.
    let feet = 0;
    for (let corner = 0; corner < polygon.count; corner++) {
      const gap = a * us[corner] + b * vs[corner] + c;
      if (gap < -2 * slack) return;
      if (!(gap > 0 && gap < CREASE_REACH * face.spacing)) continue;
      pairs[feet++] = us[corner] - gap * a;
      pairs[feet++] = vs[corner] - gap * b;
    }
    for (let at = 0; at < feet; at += 2) polygon.include(pairs[at], pairs[at + 1]);
    if (middle * scale > slack) this.cuts.push(a, b, c + slack / 2);
  }
}

function alongNormal({ nx, ny, nz }: Face, at: number): number {
  return nx * frame[at] + ny * frame[at + 1] + nz * frame[at + 2];
}

function setFrame(face: Face): void {
  const { nx, ny, nz } = face;
  frame[0] = (face.minX + face.maxX) / 2;
  frame[1] = (face.minY + face.maxY) / 2;
  frame[2] = (face.minZ + face.maxZ) / 2;
  const height = alongNormal(face, 0) - face.offset;
  frame[0] -= height * nx;
  frame[1] -= height * ny;
  frame[2] -= height * nz;
  // The u axis is square to the x axis or, for a face that looks along that, to the y axis.
  const isAlongX = Math.abs(nx) >= 0.8;
  const scale = 1 / Math.sqrt(nz * nz + (isAlongX ? nx * nx : ny * ny));
  frame[3] = isAlongX ? -nz * scale : 0;
  frame[4] = isAlongX ? 0 : nz * scale;
  frame[5] = (isAlongX ? nx : -ny) * scale;
  frame[6] = ny * frame[5] - nz * frame[4];
  frame[7] = nz * frame[3] - nx * frame[5];
  frame[8] = nx * frame[4] - ny * frame[3];
}
