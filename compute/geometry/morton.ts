import { type Bounds, sizeOf } from './bounds.ts';

export const MORTON_BITS = 24;
const RADIX_BITS = MORTON_BITS / 2;
const RADIX_MASK = 2 ** RADIX_BITS - 1;
const MAX_AXIS_BITS = 14;

/**
 * Sorts `order`, which names x, y, z triples inside `bounds`, along a Morton curve, and returns the
 * sorted codes. Each bit halves the side that is then longest, so flat data still gets square cells.
 */
export function sortByMortonCode(points: ArrayLike<number>, order: Uint32Array, bounds: Bounds): Uint32Array {
  const codes = mortonCodes(points, order, bounds, new Uint32Array(order.length));
  const spareCodes = new Uint32Array(order.length);
  const spareOrder = new Uint32Array(order.length);
  sortByDigit(codes, order, spareCodes, spareOrder, 0);
  sortByDigit(spareCodes, spareOrder, codes, order, RADIX_BITS);
  return codes;
}

/** Fills `codes` with those of the triples that `order` names. */
function mortonCodes(points: ArrayLike<number>, order: Uint32Array, bounds: Bounds, codes: Uint32Array): Uint32Array {
  const size = sizeOf(bounds);
  const [spreadX, spreadY, spreadZ] = spreadTables(size);
  const cells = [spreadX, spreadY, spreadZ].map((table, axis) =>
    size[axis] > 0 ? (table.length * (1 - 1e-9)) / size[axis] : 0,
  );
  return codesOf(points, order, Float64Array.of(...bounds.min, ...cells), spreadX, spreadY, spreadZ, codes);
}

/** `grid` holds the least corner, then the cells to a unit on each axis. */
function codesOf(
  points: ArrayLike<number>,
  order: Uint32Array,
  grid: Float64Array,
  spreadX: Uint32Array,
  spreadY: Uint32Array,
  spreadZ: Uint32Array,
  codes: Uint32Array,
): Uint32Array {
  for (let i = 0; i < order.length; i++) {
    const at = 3 * order[i];
    codes[i] =
      spreadX[((points[at] - grid[0]) * grid[3]) | 0] |
      spreadY[((points[at + 1] - grid[1]) * grid[4]) | 0] |
      spreadZ[((points[at + 2] - grid[2]) * grid[5]) | 0];
  }
  return codes;
}

/** Where the highest bit that differs changes, in a run of sorted codes that are not all equal. */
export function splitOfCodes(codes: Uint32Array, first: number, end: number): number {
  const bit = 1 << (31 - Math.clz32(codes[first] ^ codes[end - 1]));
  let low = first;
  let high = end - 1;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (codes[middle] & bit) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** For each axis, the bits that each of its cells adds to the code. */
export function spreadTables(size: readonly number[], bitCount = MORTON_BITS): Uint32Array[] {
  const sides = [...size];
  const codeBits: number[][] = [[], [], []];
  for (let bit = bitCount - 1; bit >= 0; bit--) {
    const axis = sides.indexOf(Math.max(...sides));
    codeBits[axis].unshift(bit);
    sides[axis] = codeBits[axis].length < MAX_AXIS_BITS ? sides[axis] / 2 : -1;
  }
  return codeBits.map((bits) => {
    const table = new Uint32Array(2 ** bits.length);
    for (const [level, bit] of bits.entries()) {
      for (let cell = 0; cell < 1 << level; cell++) table[cell + (1 << level)] = table[cell] | (1 << bit);
    }
    return table;
  });
}

function sortByDigit(
  keys: Uint32Array,
  values: Uint32Array,
  outKeys: Uint32Array,
  outValues: Uint32Array,
  shift: number,
): void {
  const next = new Uint32Array(RADIX_MASK + 2);
  for (let i = 0; i < keys.length; i++) next[((keys[i] >>> shift) & RADIX_MASK) + 1]++;
  for (let digit = 1; digit < next.length; digit++) next[digit] += next[digit - 1];
  for (let i = 0; i < keys.length; i++) {
    const place = next[(keys[i] >>> shift) & RADIX_MASK]++;
    outKeys[place] = keys[i];
    outValues[place] = values[i];
  }
}
