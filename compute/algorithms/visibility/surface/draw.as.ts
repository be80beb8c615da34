// The `draw` kernels of surfels.wgsl and triangles.wgsl, for a thread that has one view's grid to itself.
import { add, div, highs, lows, mad, mul, splat, sub, where, zipHigh, zipLow } from '../../../parallel/lanes.as.ts';
import { whole } from '../blocks.as.ts';
import { SIDE_UNIT, Surfel, surfelAt } from '../surfels/surfel.as.ts';
import { cells, elements } from '../workspace.as.ts';
import { currentGrid, Grid } from './grid.as.ts';
import { EDGE_ON, POINT_RADII, ROUNDING, SEAM } from './tolerances.ts';

const FAR: f32 = 1e30;

// The shape to fill: its inverse depth per column, per row and at the first cell; then the most that it can be.
let perColumn: f32 = 0;
let perRow: f32 = 0;
let atFirst: f32 = 0;
let nearest: f32 = 0;
// Its sides, four at a time: the slope of each, and its start if it bounds a row on the left, or negated on the right.
let slopes = splat(0);
let lefts = splat(0);
let rights = splat(0);

export function drawSurfels(first: i32, count: i32): void {
  for (let index = first; index < first + count; index++) drawSurfel(currentGrid(), surfelAt(elements, index));
}

export function drawTriangles(first: i32, count: i32): void {
  for (let index = first; index < first + count; index++) drawTriangle(currentGrid(), elements + 36 * index);
}

function drawSurfel(view: Grid, surfel: Surfel): void {
  const pointSize = view.pointRadius * view.step;
  const back: f32 = surfel.radius > 0 ? 1 : 1 + f32(POINT_RADII) * pointSize;
  const x = (surfel.x - view.eye.x) * back;
  const y = (surfel.y - view.eye.y) * back;
  const z = (surfel.z - view.eye.z) * back;
  const depth = view.toDepth.dot(x, y, z);
  let nx = surfel.nx;
  let ny = surfel.ny;
  let nz = surfel.nz;
  let radius = surfel.radius;
  if (nx === 0 && ny === 0 && nz === 0) {
    const ax = f32(load<i8>(surfel.sides)) / f32(SIDE_UNIT);
    const ay = f32(load<i8>(surfel.sides, 1)) / f32(SIDE_UNIT);
    const az = f32(load<i8>(surfel.sides, 2)) / f32(SIDE_UNIT);
    const length: f32 = 0.95 * (1 - f32(load<i8>(surfel.sides, 7)) / f32(load<i8>(surfel.sides, 3)));
    const lengthwise = length * (ax * x + ay * y + az * z);
    nx = x - lengthwise * ax;
    ny = y - lengthwise * ay;
    nz = z - lengthwise * az;
    const each: f32 = 1 / sqrt(nx * nx + ny * ny + nz * nz);
    nx *= each;
    ny *= each;
    nz *= each;
    radius = max(radius, pointSize * depth);
  }
  const distance = nx * x + ny * y + nz * z;
  const tilt = view.toDepth.dot(nx, ny, nz);
  const halfDepth = radius * sqrt(abs<f32>(1 - tilt * tilt));
  if (!(distance * distance > f32(EDGE_ON * EDGE_ON) * (x * x + y * y + z * z) && depth + halfDepth > 0)) return;

  let row: f32 = 0;
  let rows = FAR;
  nearest = FAR;
  if (depth > halfDepth) {
    row = view.toRow.dot(x, y, z) / depth;
    const gx = view.toRow.x - row * view.toDepth.x;
    const gy = view.toRow.y - row * view.toDepth.y;
    const gz = view.toRow.z - row * view.toDepth.z;
    const a = gy * nz - gz * ny;
    const b = gz * nx - gx * nz;
    const c = gx * ny - gy * nx;
    nearest = 1 / (depth - halfDepth);
    rows = radius * sqrt(a * a + b * b + c * c) * nearest;
  }
  setPlane(view, nx, ny, nz, distance);
  inline.always(setSurfelSides(view, v128.load(surfel.sides), x, y, z, radius));
  const someSlopes = slopes;
  const someLefts = lefts;
  const someRights = rights;
  inline.always(setSurfelSides(view, v128.load(surfel.sides, 16), x, y, z, radius));
  fill(view, row - rows, row + rows, someSlopes, someLefts, someRights);
}

/** One signed byte of each of four words, from -1 to 1. */
function bytesOf(words: v128, byte: i32): v128 {
  return mul(f32x4.convert_i32x4_s(i32x4.shr_s(i32x4.shl(words, 24 - 8 * byte), 24)), splat(1 / f32(SIDE_UNIT)));
}

function setSurfelSides(view: Grid, words: v128, toX: f32, toY: f32, toZ: f32, radius: f32): void {
  const x = bytesOf(words, 0);
  const y = bytesOf(words, 1);
  const z = bytesOf(words, 2);
  const reach = mad(bytesOf(words, 3), splat(radius), mad(x, splat(toX), mad(y, splat(toY), mul(z, splat(toZ)))));
  const a = sub(mul(reach, splat(perColumn)), view.perColumn.dots(x, y, z));
  const b = sub(mul(reach, splat(perRow)), view.perRow.dots(x, y, z));
  inline.always(setSides(a, b, sub(mul(reach, splat(atFirst)), view.firstRay.dots(x, y, z))));
}

function drawTriangle(view: Grid, corners: usize): void {
  const x = load<f32>(corners) - view.eye.x;
  const y = load<f32>(corners, 4) - view.eye.y;
  const z = load<f32>(corners, 8) - view.eye.z;
  const scale: f32 = 1 / (abs(x) + abs(y) + abs(z));
  const ux = (load<f32>(corners, 12) - load<f32>(corners)) * scale;
  const uy = (load<f32>(corners, 16) - load<f32>(corners, 4)) * scale;
  const uz = (load<f32>(corners, 20) - load<f32>(corners, 8)) * scale;
  const vx = (load<f32>(corners, 24) - load<f32>(corners)) * scale;
  const vy = (load<f32>(corners, 28) - load<f32>(corners, 4)) * scale;
  const vz = (load<f32>(corners, 32) - load<f32>(corners, 8)) * scale;
  const nx = uy * vz - uz * vy;
  const ny = uz * vx - ux * vz;
  const nz = ux * vy - uy * vx;
  const distance = nx * x + ny * y + nz * z;
  // A lane for each corner, and the first again. Small steps are kept apart from the first corner, to keep their digits.
  const stepXs = f32x4(0, ux, vx, 0);
  const stepYs = f32x4(0, uy, vy, 0);
  const stepZs = f32x4(0, uz, vz, 0);
  const columnSteps = view.toColumn.dots(stepXs, stepYs, stepZs);
  const rowSteps = view.toRow.dots(stepXs, stepYs, stepZs);
  const depthSteps = view.toDepth.dots(stepXs, stepYs, stepZs);
  const columns = add(splat(view.toColumn.dot(x, y, z) * scale), columnSteps);
  const rows = add(splat(view.toRow.dot(x, y, z) * scale), rowSteps);
  const depths = add(splat(view.toDepth.dot(x, y, z) * scale), depthSteps);
  const areAhead = f32x4.gt(depths, splat(0));
  if (!(abs(distance) * scale > f32(ROUNDING) * sqrt(nx * nx + ny * ny + nz * nz) && v128.any_true(areAhead))) return;

  let top = -FAR;
  let bottom = FAR;
  nearest = FAR;
  if (i32x4.all_true(areAhead)) {
    top = leastOf(div(rows, depths)) - f32(SEAM);
    bottom = f32(SEAM) - leastOf(f32x4.neg(div(rows, depths)));
    if (ceil(top) > bottom) return;
    nearest = scale / leastOf(depths);
  }
  const facing = splat(copysign<f32>(1, distance));
  const alongColumns = mul(facing, toNext(columnSteps));
  const alongRows = mul(facing, toNext(rowSteps));
  const alongDepths = mul(facing, toNext(depthSteps));
  const a = sub(mul(rows, alongDepths), mul(depths, alongRows));
  const b = sub(mul(depths, alongColumns), mul(columns, alongDepths));
  const c = sub(mul(columns, alongRows), mul(rows, alongColumns));
  setPlane(view, nx, ny, nz, distance);
  setSides(a, b, mad(splat(f32(SEAM)), add(f32x4.abs(a), f32x4.abs(b)), c));
  fill(view, top, bottom, slopes, lefts, rights);
}

/** From each corner to the next. */
function toNext(corners: v128): v128 {
  return sub(f32x4.shuffle(corners, corners, 1, 2, 0, 1), corners);
}

function leastOf(lanes: v128): f32 {
  const pairs = lows(lanes, f32x4.shuffle(lanes, lanes, 2, 3, 0, 1));
  return f32x4.extract_lane(lows(pairs, f32x4.shuffle(pairs, pairs, 1, 0, 3, 2)), 0);
}

function setPlane(view: Grid, nx: f32, ny: f32, nz: f32, distance: f32): void {
  perColumn = view.perColumn.dot(nx, ny, nz) / distance;
  perRow = view.perRow.dot(nx, ny, nz) / distance;
  atFirst = view.firstRay.dot(nx, ny, nz) / distance;
}

/** Inside is where a · column + b · row + c is positive. */
function setSides(a: v128, b: v128, c: v128): void {
  const least = mad(splat(1e-9), f32x4.abs(b), splat(1e-20));
  const each = div(splat(-1), where(f32x4.lt(f32x4.abs(a), least), least, a));
  const isLeft = f32x4.lt(each, splat(0));
  slopes = mul(b, each);
  lefts = where(isLeft, mul(c, each), splat(-FAR));
  rights = where(isLeft, splat(-FAR), f32x4.neg(mul(c, each)));
}

/** The shape has these four sides, and the four that were set last. */
function fill(view: Grid, top: f32, bottom: f32, someSlopes: v128, someLefts: v128, someRights: v128): void {
  if (!(top <= view.bottomRow && bottom >= view.topRow)) return;
  const firstRow = top > view.topRow ? ceil(top) : view.topRow;
  const lastRow = bottom < view.bottomRow ? bottom : view.bottomRow;
  const rowBytes = usize(4 * view.columns);
  const lastColumn = f32(view.columns - 1);
  const leastEnds = f32x4(0, -lastColumn, 0, 0);
  const mostEnds = f32x4(lastColumn + 1, 1, 0, 0);
  const otherSlopes = slopes;
  const otherLefts = lefts;
  const otherRights = rights;
  const across = splat(perColumn);
  const most = splat(nearest);
  let rowStart = cells + usize(i32(firstRow - view.topRow)) * rowBytes;
  if (firstRow > lastRow) return;
  let row = firstRow;
  do {
    const some = mul(someSlopes, splat(row));
    const others = mul(otherSlopes, splat(row));
    const left = highs(add(someLefts, some), add(otherLefts, others));
    const right = highs(sub(someRights, some), sub(otherRights, others));
    const pairs = highs(zipLow(left, right), zipHigh(left, right));
    // The first column, and the last negated.
    const ends = f32x4.ceil(lows(mostEnds, highs(leastEnds, highs(pairs, f32x4.shuffle(pairs, pairs, 2, 3, 0, 1)))));
    const wholeEnds = whole(ends);
    const last = f32x4.neg(f32x4.shuffle(ends, ends, 1, 1, 1, 1));
    const rowDepth = splat(perRow * row + atFirst);
    let columns = add(f32x4.shuffle(ends, ends, 0, 0, 0, 0), f32x4(0, 1, 2, 3));
    let at = rowStart + 4 * i32x4.extract_lane(wholeEnds, 0);
    const end = rowStart + 4 - 4 * i32x4.extract_lane(wholeEnds, 1);
    // Eight at a time, so that the count of rounds is easier to predict. Those past the end are left as they were.
    do {
      raise(at, v128.and(lows(mad(across, columns, rowDepth), most), f32x4.le(columns, last)));
      columns = add(columns, splat(4));
      raise(at + 16, v128.and(lows(mad(across, columns, rowDepth), most), f32x4.le(columns, last)));
      columns = add(columns, splat(4));
      at += 32;
    } while (at < end);
    rowStart += rowBytes;
  } while (++row <= lastRow);
}

function raise(at: usize, inverseDepths: v128): void {
  v128.store(at, highs(v128.load(at), inverseDepths));
}
