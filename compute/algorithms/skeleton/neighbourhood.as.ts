// A voxel's neighbourhood as 27 bits, which neighbourhood.ts describes.

export const FACES = 0x415410;
const FACES_AND_EDGES = 0x2ebdeba;
const AROUND = 0x7ffdfff;
const ABOVE_LOW_X = 0x6db6db6;
const BELOW_HIGH_X = 0x36db6db;
const ABOVE_LOW_Y = 0x7e3f1f8;
const BELOW_HIGH_Y = 0xfc7e3f;

function movedInX(bits: i32): i32 {
  return ((bits << 1) & ABOVE_LOW_X) | ((bits >> 1) & BELOW_HIGH_X);
}

function movedInY(bits: i32): i32 {
  return ((bits << 3) & ABOVE_LOW_Y) | ((bits >> 3) & BELOW_HIGH_Y);
}

function movedInZ(bits: i32): i32 {
  return (bits << 9) | (bits >> 9);
}

/** The nine bytes round an address in its plane, and then zeros. */
export function nineAround(at: usize, width: usize): v128 {
  let rows = v128.load32_zero(at - width - 1);
  rows = v128.load32_lane(at - 1, rows, 1);
  rows = v128.load32_lane(at + width - 1, rows, 2);
  return i8x16.shuffle(rows, rows, 0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 12, 12, 12, 12, 12, 12);
}

/** The neighbours whose bytes have their highest bit set. */
export function highBits(below: v128, level: v128, above: v128): i32 {
  return (i8x16.bitmask(below) | (i8x16.bitmask(level) << 9) | (i8x16.bitmask(above) << 18)) & AROUND;
}

/** The neighbours whose bytes are not zero. */
export function setBits(below: v128, level: v128, above: v128): i32 {
  const most = i8x16.splat(127);
  return highBits(i8x16.add_sat_u(below, most), i8x16.add_sat_u(level, most), i8x16.add_sat_u(above, most));
}

export function solidIsOnePiece(solid: i32): bool {
  for (let reached = solid & -solid, before = 0; reached !== before; ) {
    before = reached;
    reached |= movedInX(reached);
    reached |= movedInY(reached);
    reached = (reached | movedInZ(reached)) & solid;
    if (reached === solid) return true;
  }
  return false;
}

/** Whether the voxel touches the space round the solid, and does not stand between two parts of it at `faces`. */
export function spaceIsOnePiece(solid: i32, faces: i32): bool {
  const space = ~solid & FACES_AND_EDGES;
  const openFaces = space & faces;
  for (let reached = openFaces & -openFaces, before = 0; reached !== before; ) {
    if ((reached & faces) === openFaces) return true;
    before = reached;
    reached = (reached | movedInX(reached) | movedInY(reached) | movedInZ(reached)) & space;
  }
  return false;
}

/** Whether taking the voxel away leaves every part, tunnel and cavity as it is (Bertrand and Malandain). */
export function isSimple(solid: i32): bool {
  return spaceIsOnePiece(solid, FACES) && solidIsOnePiece(solid);
}
