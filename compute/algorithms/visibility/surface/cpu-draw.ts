import { SIDE_UNIT, SURFEL, SURFEL_SIDES, SURFEL_WORDS, SurfelWords } from '../surfels/surfel.ts';
import { TOLERANCES } from './depth-grids.ts';
import { along, type Projection } from './projection.ts';

const { EDGE_ON, POINT_RADII, ROUNDING, SEAM } = TOLERANCES;

/** The `draw` kernels of surfels.wgsl and triangles.wgsl. */
export class DepthRasterizer {
  private view!: Projection;
  private readonly words: SurfelWords;
  /** The rows that this thread may write. */
  private firstRow = 0;
  private lastRow = 0;
  /** The slope and the start of each side that bounds a row on the left, and of each on the right. */
  private readonly lefts = new Float64Array(2 * SURFEL_SIDES);
  private readonly rights = new Float64Array(2 * SURFEL_SIDES);
  private leftEnd = 0;
  private rightEnd = 0;
  /** The shape's inverse depth per column, per row and at the first cell; then the most that it can be. */
  private readonly plane = new Float64Array(4);
  /** The column times the depth, the row times the depth, and the depth of each of a triangle's corners. */
  private readonly corners = new Float64Array(9);

  constructor(
    private readonly cells: Float32Array,
    private readonly elements: Float32Array,
  ) {
    this.words = new SurfelWords(elements);
  }

  aim(view: Projection, strip: number, strips: number): void {
    const rows = view.bottomRow + 1 - view.topRow;
    this.view = view;
    this.firstRow = view.topRow + Math.floor((strip * rows) / strips);
    this.lastRow = view.topRow + Math.floor(((strip + 1) * rows) / strips) - 1;
  }

  drawSurfel(index: number): void {
    const { view, elements, plane } = this;
    const { eye, toRow, toDepth, perColumn, perRow, firstRay } = view;
    const at = SURFEL_WORDS * index;
    const back = this.words.radiusAt(at) > 0 ? 1 : 1 + POINT_RADII * view.pointRadius * view.step;
    const x = (elements[at + SURFEL.centre] - eye[0]) * back;
    const y = (elements[at + SURFEL.centre + 1] - eye[1]) * back;
    const z = (elements[at + SURFEL.centre + 2] - eye[2]) * back;
    const range = Math.sqrt(x * x + y * y + z * z);
    const isBlob = elements[at] === 0 && elements[at + 1] === 0 && elements[at + 2] === 0;
    const { bytes } = this.words;
    let nx = elements[at];
    let ny = elements[at + 1];
    let nz = elements[at + 2];
    if (isBlob) {
      const byte = 4 * (at + SURFEL.sides);
      const [ax, ay, az] = [bytes[byte] / SIDE_UNIT, bytes[byte + 1] / SIDE_UNIT, bytes[byte + 2] / SIDE_UNIT];
      const lengthwise = 0.95 * (1 - bytes[byte + 7] / bytes[byte + 3]) * (ax * x + ay * y + az * z);
      const each = 1 / Math.sqrt((x - lengthwise * ax) ** 2 + (y - lengthwise * ay) ** 2 + (z - lengthwise * az) ** 2);
      nx = (x - lengthwise * ax) * each;
      ny = (y - lengthwise * ay) * each;
      nz = (z - lengthwise * az) * each;
    }
    const distance = nx * x + ny * y + nz * z;
    const depth = along(toDepth, x, y, z);
    const radius = Math.max(this.words.radiusAt(at), isBlob ? view.pointRadius * view.step * depth : 0);
    const halfDepth = radius * Math.sqrt(Math.max(0, 1 - along(toDepth, nx, ny, nz) ** 2));
    if (!(Math.abs(distance) > EDGE_ON * range && depth + halfDepth > 0)) return;

    let top = this.firstRow;
    let bottom = this.lastRow;
    plane[3] = Infinity;
    if (depth > halfDepth) {
      const row = along(toRow, x, y, z) / depth;
      const gx = toRow[0] - row * toDepth[0];
      const gy = toRow[1] - row * toDepth[1];
      const gz = toRow[2] - row * toDepth[2];
      plane[3] = 1 / (depth - halfDepth);
      const inPlane = Math.sqrt(Math.max(0, gx * gx + gy * gy + gz * gz - (gx * nx + gy * ny + gz * nz) ** 2));
      top = Math.max(top, Math.ceil(row - radius * inPlane * plane[3]));
      bottom = Math.min(bottom, Math.floor(row + radius * inPlane * plane[3]));
      if (!(top <= bottom)) return;
    }
    this.begin(nx / distance, ny / distance, nz / distance);
    for (let byte = 4 * (at + SURFEL.sides); byte < 4 * (at + SURFEL_WORDS); byte += 4) {
      const dx = bytes[byte] / SIDE_UNIT;
      const dy = bytes[byte + 1] / SIDE_UNIT;
      const dz = bytes[byte + 2] / SIDE_UNIT;
      const reach = (bytes[byte + 3] / SIDE_UNIT) * radius + dx * x + dy * y + dz * z;
      this.addSide(
        reach * plane[0] - along(perColumn, dx, dy, dz),
        reach * plane[1] - along(perRow, dx, dy, dz),
        reach * plane[2] - along(firstRay, dx, dy, dz),
      );
    }
    this.fill(top | 0, bottom | 0);
  }

  drawTriangle(index: number): void {
    const { elements, corners } = this;
    const { eye, toColumn, toRow, toDepth } = this.view;
    const at = 9 * index;
    let top = Infinity;
    let bottom = -Infinity;
    for (let word = 0; word < 9; word += 3) {
      const x = elements[at + word] - eye[0];
      const y = elements[at + word + 1] - eye[1];
      const z = elements[at + word + 2] - eye[2];
      corners[word] = along(toColumn, x, y, z);
      corners[word + 1] = along(toRow, x, y, z);
      corners[word + 2] = along(toDepth, x, y, z);
      top = Math.min(top, corners[word + 1] / corners[word + 2]);
      bottom = Math.max(bottom, corners[word + 1] / corners[word + 2]);
    }
    const least = Math.min(corners[2], corners[5], corners[8]);
    top = least > 0 ? Math.max(this.firstRow, Math.ceil(top - SEAM)) : this.firstRow;
    bottom = least > 0 ? Math.min(this.lastRow, Math.floor(bottom + SEAM)) : this.lastRow;
    if (!(top <= bottom && Math.max(corners[2], corners[5], corners[8]) > 0)) return;

    const [x, y, z] = [elements[at] - eye[0], elements[at + 1] - eye[1], elements[at + 2] - eye[2]];
    const ux = elements[at + 3] - elements[at];
    const uy = elements[at + 4] - elements[at + 1];
    const uz = elements[at + 5] - elements[at + 2];
    const vx = elements[at + 6] - elements[at];
    const vy = elements[at + 7] - elements[at + 1];
    const vz = elements[at + 8] - elements[at + 2];
    const [nx, ny, nz] = [uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx];
    const distance = nx * x + ny * y + nz * z;
    const range = Math.abs(x) + Math.abs(y) + Math.abs(z);
    if (!(Math.abs(distance) > ROUNDING * range * Math.sqrt(nx * nx + ny * ny + nz * nz))) return;
    this.begin(nx / distance, ny / distance, nz / distance);
    this.plane[3] = least > 0 ? 1 / least : Infinity;
    const facing = Math.sign(distance);
    for (let to = 0, from = 6; to < 9; from = to, to += 3) {
      const a = facing * (corners[from + 1] * corners[to + 2] - corners[from + 2] * corners[to + 1]);
      const b = facing * (corners[from + 2] * corners[to] - corners[from] * corners[to + 2]);
      const c = facing * (corners[from] * corners[to + 1] - corners[from + 1] * corners[to]);
      this.addSide(a, b, c + SEAM * (Math.abs(a) + Math.abs(b)));
    }
    this.fill(top | 0, bottom | 0);
  }

  /** Starts a shape from its normal over its plane's distance from the eye. */
  private begin(x: number, y: number, z: number): void {
    const { plane, view } = this;
    plane[0] = along(view.perColumn, x, y, z);
    plane[1] = along(view.perRow, x, y, z);
    plane[2] = along(view.firstRay, x, y, z);
    this.leftEnd = this.rightEnd = 0;
  }

  /** Inside is where a · column + b · row + c is positive. */
  private addSide(a: number, b: number, c: number): void {
    const least = 1e-12 * Math.abs(b) + 1e-100;
    const each = -1 / (Math.abs(a) < least ? least : a);
    const sides = each < 0 ? this.lefts : this.rights;
    const side = each < 0 ? this.leftEnd : this.rightEnd;
    sides[side] = b * each;
    sides[side + 1] = c * each;
    if (each < 0) this.leftEnd += 2;
    else this.rightEnd += 2;
  }

  private fill(top: number, bottom: number): void {
    const { cells, lefts, rights, leftEnd, rightEnd, plane } = this;
    const { columns, firstCell, topRow } = this.view;
    const [perColumn, nearest] = [plane[0], plane[3]];
    for (let row = top; row <= bottom; row++) {
      let left = 0;
      let right = columns - 1;
      for (let side = 0; side < leftEnd; side += 2) left = Math.max(left, lefts[side] * row + lefts[side + 1]);
      for (let side = 0; side < rightEnd; side += 2) right = Math.min(right, rights[side] * row + rights[side + 1]);
      if (!(left <= right)) continue;
      const first = Math.ceil(left) | 0;
      const rowStart = (firstCell + (row - topRow) * columns) | 0;
      const last = rowStart + (right | 0);
      let inverseDepth = plane[2] + plane[1] * row + perColumn * first;
      for (let cell = rowStart + first; cell <= last; cell++, inverseDepth += perColumn)
        if (inverseDepth > cells[cell])
          cells[cell] = inverseDepth < nearest ? inverseDepth : Math.max(nearest, cells[cell]);
    }
  }
}
