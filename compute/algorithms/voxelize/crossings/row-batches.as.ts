// The loop of row-batches.ts. Coordinates are in subvoxels.

const ROW_BITS = 12;
const MAX_GRID_SIDE = 4096;

let vertices: usize;
let corners: usize;
let rows: usize;
let triangles: usize;
let capacity: i32;
/** Picks a vertex's depth, u and v. */
let turn: v128;
let firstZ: i32;
let endZ: i32;
let isAlongZ: bool;
let triangleCount: i32;
let rowCount: i32;

export function setBatch(verticesAt: usize, cornersAt: usize, rowsAt: usize, trianglesAt: usize, rowRoom: i32): void {
  vertices = verticesAt;
  corners = cornersAt;
  rows = rowsAt;
  triangles = trianglesAt;
  capacity = rowRoom;
}

export function startBatch(axis: i32, u: i32, v: i32, first: i32, end: i32): void {
  turn = i32x4.add(i32x4.mul(i32x4(axis, u, v, 2), i32x4.splat(0x04040404)), i32x4.splat(0x03020100));
  firstZ = first;
  endZ = end;
  isAlongZ = axis === 2;
  triangleCount = rowCount = 0;
}

function cornerAt(index: usize): v128 {
  return i8x16.swizzle(v128.load(vertices + load<usize>(index) * 12), turn);
}

function firstCentresFrom(coordinates: v128): v128 {
  return i32x4.shr_s(i32x4.add(coordinates, i32x4.splat(2047)), 12);
}

/** Adds those of the triangles from `first` up to `end` that a ray may meet, and returns the first that there was no room for. */
export function gatherRows(indices: usize, first: i32, end: i32): i32 {
  const lowestRow = isAlongZ ? 0 : firstZ;
  const rowLimit = isAlongZ ? MAX_GRID_SIDE : endZ;
  let count = triangleCount;
  let used = rowCount;
  let triangle = first;
  for (let at = indices; triangle < end && used + MAX_GRID_SIDE <= capacity; triangle++, at += 12) {
    const a = cornerAt(at);
    const b = cornerAt(at + 4);
    const c = cornerAt(at + 8);
    const least = i32x4.min_s(a, i32x4.min_s(b, c));
    const greatest = i32x4.max_s(a, i32x4.max_s(b, c));
    // Where rows run along z, their limits do the same.
    if (isAlongZ && (i32x4.extract_lane(greatest, 3) >> 12 < firstZ || i32x4.extract_lane(least, 3) >> 12 >= endZ))
      continue;
    const low = firstCentresFrom(least);
    const high = firstCentresFrom(greatest);
    const firstRow = max(lowestRow, i32x4.extract_lane(low, 2));
    const span = min(rowLimit, i32x4.extract_lane(high, 2)) - firstRow;
    const added = max(0, span) & -((i32x4.extract_lane(low, 1) !== i32x4.extract_lane(high, 1)) as i32);
    // All is written whether it is kept or not, which spares a branch.
    v128.store(corners + 36 * count, a);
    v128.store(corners + 36 * count, b, 12);
    v128.store(corners + 36 * count, c, 24);
    store<i32>(triangles + 4 * count, triangle);
    let row = 0;
    do {
      v128.store(
        rows + 4 * (used + row),
        i32x4.add(i32x4.splat((count << ROW_BITS) + firstRow + row), i32x4(0, 1, 2, 3)),
      );
      row += 4;
    } while (row < added);
    used += added;
    count += (added > 0) as i32;
  }
  triangleCount = count;
  rowCount = used;
  return triangle;
}

export function trianglesGathered(): i32 {
  return triangleCount;
}

export function rowsGathered(): i32 {
  return rowCount;
}
