import { TripleList } from '../../core/triple-list.ts';
import { type Bounds, emptyBounds, sizeOf } from '../../geometry/bounds.ts';
import { type Vec3, vec3 } from '../../geometry/vector.ts';

/** A solid as runs of voxels along x, so that it costs by its surface. A voxel's centre has whole coordinates. */
export class RunGrid {
  constructor(
    readonly dims: Vec3,
    /** Row `y + height * z` has `ends` from `starts[row]` up to `starts[row + 1]`. */
    readonly starts: Uint32Array,
    /** The first x of each run and the x past its last, rising along a row. No two runs touch. */
    readonly ends: Uint32Array,
  ) {}

  get voxelCount(): number {
    let count = 0;
    for (let at = 0; at < this.ends.length; at += 2) count += this.ends[at + 1] - this.ends[at];
    return count;
  }

  /** `count` voxels of a row from `x` on, as bits. What lies outside the grid is empty. */
  bitsAt(x: number, y: number, z: number, count: number): number {
    const { dims, starts, ends } = this;
    if (y < 0 || z < 0 || y >= dims[1] || z >= dims[2]) return 0;
    const row = y + dims[1] * z;
    let bits = 0;
    for (let at = starts[row], last = starts[row + 1]; at < last && ends[at] < x + count; at += 2) {
      if (ends[at + 1] > x) bits |= (-1 << Math.max(0, ends[at] - x)) & ~(-1 << Math.min(count, ends[at + 1] - x));
    }
    return bits;
  }

  has([x, y, z]: Vec3): boolean {
    return this.bitsAt(Math.round(x), Math.round(y), Math.round(z), 1) !== 0;
  }

  /** The same solid in voxels that are `ratios` times as large, each of which copies the one at its centre. */
  resized(ratios: Vec3): RunGrid {
    if (ratios.every((ratio) => Math.abs(ratio - 1) < 1e-6)) return this;
    const firstFrom = (place: number, axis: number): number => Math.max(0, Math.ceil(place / ratios[axis] - 0.5));
    const dims = vec3((axis) => Math.max(1, firstFrom(this.dims[axis], axis)));
    const sourceOf = (index: number, axis: number): number =>
      Math.min(this.dims[axis] - 1, Math.floor((index + 0.5) * ratios[axis]));
    const list = new RunList();
    for (let z = 0; z < dims[2]; z++) {
      for (let y = 0; y < dims[1]; y++) {
        const row = sourceOf(y, 1) + this.dims[1] * sourceOf(z, 2);
        for (let at = this.starts[row]; at < this.starts[row + 1]; at += 2)
          list.add(firstFrom(this.ends[at], 0), firstFrom(this.ends[at + 1], 0), y, z);
      }
    }
    return list.toGrid({ min: [0, 0, 0], max: dims });
  }

  /** The same solid with some voxels set or cleared. Each is `x + width * row`. */
  withVoxels(voxels: readonly number[], isSet: boolean): RunGrid {
    if (voxels.length === 0) return this;
    const { dims, starts, ends } = this;
    const sorted = Float64Array.from(voxels).sort();
    const list = new RunList();
    for (let row = 0, next = 0; row + 1 < starts.length; row++) {
      const [y, z, line] = [row % dims[1], Math.floor(row / dims[1]), row * dims[0]];
      // Everything before `done` is in the list already.
      let [at, done] = [starts[row], 0];
      const copyUpTo = (limit: number): void => {
        for (; at < starts[row + 1]; at += 2) {
          list.add(Math.max(done, ends[at]), Math.min(limit, ends[at + 1]), y, z);
          if (ends[at + 1] > limit) break;
        }
      };
      for (; sorted[next] < line + dims[0]; next++) {
        const x = sorted[next] - line;
        if (x < done) continue;
        copyUpTo(x);
        if (isSet) list.add(x, x + 1, y, z);
        done = x + 1;
      }
      copyUpTo(dims[0]);
    }
    return list.toGrid({ min: [0, 0, 0], max: dims });
  }
}

const ROW_SPAN = 2 ** 16;

/** Gathers runs. Rows may come in any order and in pieces, but each row's runs from low x to high. */
export class RunList {
  /** Of the voxels so far. */
  readonly box: Bounds = emptyBounds();
  private readonly runs = new TripleList(Uint32Array, 16);

  add(from: number, end: number, y: number, z: number): void {
    if (from >= end) return;
    this.runs.push(from, end, y + ROW_SPAN * z);
    const { min, max } = this.box;
    if (from < min[0]) min[0] = from;
    if (end > max[0]) max[0] = end;
    if (y < min[1]) min[1] = y;
    if (y >= max[1]) max[1] = y + 1;
    if (z < min[2]) min[2] = z;
    if (z >= max[2]) max[2] = z + 1;
  }

  /** `box` must hold every run. Its low corner becomes voxel 0, 0, 0. */
  toGrid(box: Bounds = this.box): RunGrid {
    const dims = sizeOf(box);
    const [lowX, lowY, lowZ] = box.min;
    const runs = this.runs.toArray();
    const rowOf = (at: number): number => (runs[at + 2] & 0xffff) - lowY + dims[1] * ((runs[at + 2] >>> 16) - lowZ);
    const starts = new Uint32Array(dims[1] * dims[2] + 1);
    for (let at = 0; at < runs.length; at += 3) starts[rowOf(at)] += 2;
    for (let row = 1; row < starts.length; row++) starts[row] += starts[row - 1];
    const ends = new Uint32Array(2 * this.runs.count);
    for (let at = runs.length - 3; at >= 0; at -= 3) {
      const row = rowOf(at);
      ends[--starts[row]] = runs[at + 1] - lowX;
      ends[--starts[row]] = runs[at] - lowX;
    }

    let kept = 0;
    for (let row = 0, at = 0; row + 1 < starts.length; row++) {
      starts[row] = kept;
      for (; at < starts[row + 1]; at += 2) {
        if (kept > starts[row] && ends[kept - 1] === ends[at]) kept--;
        else ends[kept++] = ends[at];
        ends[kept++] = ends[at + 1];
      }
    }
    starts[starts.length - 1] = kept;
    return new RunGrid(dims, starts, ends.slice(0, kept));
  }
}
