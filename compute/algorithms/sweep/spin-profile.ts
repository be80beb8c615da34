import type { Mesh } from '../../geometry/mesh.ts';
import type { Vec3 } from '../../geometry/vector.ts';

/** The least and greatest radius of a ring of material. */
export type RadialBand = [number, number];

export interface Profile {
  /** Along the axis, from the pivot. Level `i` stands for all from `low + i * step` up to the next. */
  low: number;
  step: number;
  /** For each level, its bands from the axis outwards. */
  levels: RadialBand[][];
}

/** Where a section's outline crosses one line through the axis, and which way. */
interface Crossing {
  x: number;
  sign: number;
}

const MAX_LEVELS = 32_768;

/** The radii that a mesh covers as it spins, from its sections at levels at most `spacing` apart. */
export function spinProfile(mesh: Mesh, axis: number, pivot: Vec3, spacing: number): Profile {
  const { positions, indices, origin, bounds } = mesh;
  const low = bounds.min[axis] - pivot[axis];
  const extent = Math.max(bounds.max[axis] - bounds.min[axis], 1e-6 * spacing);
  const count = Math.min(MAX_LEVELS, Math.ceil(extent / spacing));
  const step = extent / count;
  const levels = Array.from({ length: count }, (): RadialBand[] => []);
  const crossings = levels.map((): Crossing[] => []);
  const pointOf = (vertex: number): number[] =>
    [1, 2, 0].map((turn) => (axis + turn) % 3).map((c) => positions[3 * vertex + c] + (origin[c] - pivot[c]));

  for (let at = 0; at < indices.length; at += 3) {
    const corners = [0, 1, 2].map((corner) => pointOf(indices[at + corner]));
    const heights = corners.map((corner) => (corner[2] - low) / step - 0.5);
    const last = Math.min(count - 1, Math.floor(Math.max(...heights)));
    for (let level = Math.max(0, Math.floor(Math.min(...heights)) + 1); level <= last; level++) {
      const ends: number[][] = [];
      for (let from = 0; from < 3; from++) {
        const to = (from + 1) % 3;
        if (heights[from] < level === heights[to] < level) continue;
        // Working from the lower end gives the triangles on both sides of an edge the very same point.
        const [under, over] = heights[from] < level ? [from, to] : [to, from];
        const fraction = (level - heights[under]) / (heights[over] - heights[under]);
        ends[Number(under === from)] = [0, 1].map(
          (c) => corners[under][c] + fraction * (corners[over][c] - corners[under][c]),
        );
      }
      const [[ax, ay], [bx, by]] = ends;
      if (ay < 0 !== by < 0) crossings[level].push({ x: ax + ((bx - ax) * ay) / (ay - by), sign: ay < 0 ? 1 : -1 });
      const nearest = Math.min(
        1,
        Math.max(0, (ax * (ax - bx) + ay * (ay - by)) / ((ax - bx) ** 2 + (ay - by) ** 2) || 0),
      );
      const inner = Math.hypot(ax + nearest * (bx - ax), ay + nearest * (by - ay));
      addBand(levels[level], [inner, Math.max(Math.hypot(ax, ay), Math.hypot(bx, by))], spacing);
    }
  }
  return { low, step, levels: levels.map((bands, level) => withSolidGaps(bands, crossings[level])) };
}

/** Joins the band to those that it comes within `gap` of. */
function addBand(bands: RadialBand[], [inner, outer]: RadialBand, gap: number): void {
  let first = 0;
  while (first < bands.length && bands[first][1] < inner - gap) first++;
  let end = first;
  while (end < bands.length && bands[end][0] <= outer + gap) end++;
  const joined: RadialBand =
    end > first ? [Math.min(inner, bands[first][0]), Math.max(outer, bands[end - 1][1])] : [inner, outer];
  bands.splice(first, end - first, joined);
}

/** A circle that meets no outline lies wholly inside the section or wholly outside, so one point of it decides. */
function withSolidGaps(bands: RadialBand[], crossings: Crossing[]): RadialBand[] {
  const filled: RadialBand[] = [];
  for (const [inner, outer] of bands) {
    const previous = filled.at(-1);
    const middle = ((previous?.[1] ?? 0) + inner) / 2;
    const isSolid = crossings.reduce((winding, { x, sign }) => winding + (x > middle ? sign : 0), 0) !== 0;
    if (isSolid && previous) previous[1] = outer;
    else filled.push([isSolid ? 0 : inner, outer]);
  }
  return filled;
}
