import { dot, scale, type Vec3 } from '../../geometry/vector.ts';
import { areOpposed, type Chord, type Chords, diffuseDirection, pointAlong } from './chords.ts';

// Every length here is in voxels.
export const SAMPLE_SPACING = 0.7;
/** The count of a thinner wall's voxels says little of its volume. */
const THIN = 2;
/** A narrower gap is taken for faces that were meant to touch. */
const LEAST_GAP = 0.1;
/** Along its wall, a sample marks this far: enough to join those of its neighbours, on a wire too. */
const PATCH_RADIUS = 0.8;
/** A point is at most this far from the centre of its voxel. */
const HALF_DIAGONAL = 0.87;
/** In thicknesses of its wall. */
const DEEPEST_CHORD = 1.5;
const EXPOSURE_USES = 8;
/** It decides for a wall whose middle lies just between two layers, as the rule for centres on a face does. */
const NUDGE: Readonly<Vec3> = [-1.3e-3, -0.7e-3, -1.9e-3];

export interface Mask {
  isSet(x: number, y: number, z: number): boolean;
}

/** Voxels may come more than once, and may lie outside the grid. */
export interface ThinMarks {
  /** A voxel that stands for a thin wall. It must be set if `isNeeded`, or else the wall would have holes. */
  wall(x: number, y: number, z: number, isNeeded: boolean): void;
  /** A voxel that must be unset, or else a gap would close. */
  gap(x: number, y: number, z: number): void;
  /** The true volume of a piece of thin wall, and the area of the surface that it lies behind. */
  piece(middle: Vec3, volume: number, area: number, thickness: number): void;
}

/** Whether the voxels are all set to some depth under a point of the surface; or, where `side` is -1, unset above it. */
export function isBacked(mask: Mask, point: Vec3, normal: Vec3, side: 1 | -1, reach = THIN): boolean {
  for (let probe = reach + HALF_DIAGONAL; probe > HALF_DIAGONAL; probe -= 0.95) {
    const depth = side * probe;
    const x = Math.floor(point[0] - depth * normal[0]);
    const y = Math.floor(point[1] - depth * normal[1]);
    const z = Math.floor(point[2] - depth * normal[2]);
    if (mask.isSet(x, y, z) !== side > 0) return false;
  }
  return true;
}

/**
 * Finds what voxelizing by centres loses: walls, wires and gaps too thin for the centres to hold together. Each is drawn
 * as the standard digital plane (Andres) through its middle, the thinnest layer whose voxels join by their faces. It
 * costs a few look-ups for each sample of the surface, and a short ray or two where those leave a doubt.
 */
export class ThinVoxels {
  private pieces = 0;
  private exposure = { triangle: -1, uses: 0, isExposed: false };

  /** The chords are in grid coordinates, and `centres` has the voxels whose centres are inside. */
  constructor(
    private readonly chords: Chords,
    private readonly centres: Mask,
    private readonly marks: ThinMarks,
  ) {}

  visit(point: Vec3, normal: Vec3, area: number): void {
    if (!isBacked(this.centres, point, normal, 1)) this.findWall(point, normal, area);
    if (!isBacked(this.centres, point, normal, -1)) this.findGap(point, normal);
  }

  private findWall(point: Vec3, normal: Vec3, area: number): void {
    const { marks } = this;
    const chord = this.wallBehind(point, normal);
    if (!chord || (this.chords.changesPart(chord) && !this.isExposed(point, normal, chord))) return;
    const [middle, width] = [pointAlong(point, normal, -chord.length / 2), layerWidth(normal)];
    const isNeeded = chord.length < width + 1e-3;
    forEachInPatch(middle, normal, Math.max(chord.length, width), (x, y, z) => marks.wall(x, y, z, isNeeded));
    const own = area / chord.layers;
    marks.piece(middle, (own * this.diffuseRun(point, normal, chord.length)) / 4, own, chord.length);
  }

  /** That ray is long, so its answer stands for the next few samples that face the same triangle. */
  private isExposed(point: Vec3, normal: Vec3, { triangle }: Chord): boolean {
    if (this.exposure.triangle !== triangle || ++this.exposure.uses > EXPOSURE_USES)
      this.exposure = { triangle, uses: 1, isExposed: this.chords.isExposed(point, normal) };
    return this.exposure.isExposed;
  }

  private wallBehind(point: Vec3, normal: Vec3): Chord | undefined {
    const chord = this.chords.from(point, scale(normal, -1), THIN);
    return chord && chord.length <= THIN && this.chords.crossesWall(point, normal, chord, THIN) ? chord : undefined;
  }

  /** The length of a chord for Cauchy's formula. */
  private diffuseRun(point: Vec3, normal: Vec3, thickness: number): number {
    const { chords } = this;
    const direction = diffuseDirection(normal, this.pieces++);
    const chord = chords.from(point, direction, (DEEPEST_CHORD * thickness) / -dot(direction, normal));
    // One that gets deeper than its wall has run on into a body. It counts as a sheet's does on average.
    if (!chord || chord.length === Infinity) return 2 * thickness;
    // One that ends in a rim counts for both its ends, since no chord starts there.
    const other = chords.normalOf(chord.triangle);
    const isRim = dot(normal, other) > -0.99 && !this.wallBehind(pointAlong(point, direction, chord.length), other);
    return (isRim ? 2 : 1) * chord.length;
  }

  private findGap(point: Vec3, normal: Vec3): void {
    const { chords, marks } = this;
    const width = layerWidth(normal);
    const chord = chords.from(point, normal, width, -1);
    if (!chord || chord.length < LEAST_GAP || chord.length > width) return;
    if (!areOpposed(normal, chords.normalOf(chord.triangle)) || !this.isExposed(point, normal, chord)) return;
    forEachInPatch(pointAlong(point, normal, chord.length / 2), normal, width, marks.gap);
  }
}

/** The width of a voxel along a direction. */
export function layerWidth(normal: Vec3): number {
  return Math.abs(normal[0]) + Math.abs(normal[1]) + Math.abs(normal[2]);
}

/** Visits the voxels whose centres are in a small disc. */
function forEachInPatch(
  middle: Vec3,
  normal: Vec3,
  width: number,
  visit: (x: number, y: number, z: number) => void,
): void {
  const [centreX, centreY, centreZ] = [middle[0] + NUDGE[0], middle[1] + NUDGE[1], middle[2] + NUDGE[2]];
  const [nearX, nearY, nearZ] = [Math.floor(centreX), Math.floor(centreY), Math.floor(centreZ)];
  for (let z = nearZ - 1; z <= nearZ + 1; z++) {
    for (let y = nearY - 1; y <= nearY + 1; y++) {
      for (let x = nearX - 1; x <= nearX + 1; x++) {
        const dx = x + 0.5 - centreX;
        const dy = y + 0.5 - centreY;
        const dz = z + 0.5 - centreZ;
        const height = dx * normal[0] + dy * normal[1] + dz * normal[2];
        if (2 * Math.abs(height) <= width && dx * dx + dy * dy + dz * dz - height * height <= PATCH_RADIUS ** 2)
          visit(x, y, z);
      }
    }
  }
}
