import { InputError } from '../../core/errors.ts';
import { boundsOfPoints } from '../../geometry/bounds.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { add, type Vec3, vec3 } from '../../geometry/vector.ts';
import { type Profile, spinProfile } from './spin-profile.ts';

/** A radius and a height. */
type Point = [number, number];

const MAX_SEGMENTS = 512;

/** The solid that a mesh fills as it spins about a line along an axis, to about `tolerance`. */
export function spunMesh(mesh: Mesh, axis: number, pivot: Vec3, tolerance: number): Mesh {
  const outlines = ringsOf(spinProfile(mesh, axis, pivot, tolerance), tolerance);
  if (outlines.length === 0) throw new InputError('the tool is flat across its spin axis, so it fills nothing');
  const widest = outlines.flat().reduce((most, [radius]) => Math.max(most, radius), 0);
  const segments = Math.min(MAX_SEGMENTS, Math.max(12, Math.ceil(Math.PI * Math.sqrt(widest / (2 * tolerance)))));
  const step = (2 * Math.PI) / segments;
  // This gives the polygon the circle's area.
  const swell = Math.sqrt(step / Math.sin(step));
  const points: number[] = [];
  const indices: number[] = [];
  for (const outline of outlines) {
    const firsts = outline.map(([radius, height]) => {
      const first = points.length / 3;
      for (let segment = 0; segment < (radius > 0 ? segments : 1); segment++) {
        const local = [height, swell * radius * Math.cos(step * segment), swell * radius * Math.sin(step * segment)];
        points.push(...vec3((c) => local[(c + 3 - axis) % 3]));
      }
      return first;
    });
    const vertex = (at: number, segment: number): number => firsts[at] + (outline[at][0] > 0 ? segment % segments : 0);
    for (let from = 0; from < outline.length; from++) {
      const to = (from + 1) % outline.length;
      for (let segment = 0; segment < segments; segment++) {
        if (outline[from][0] > 0)
          indices.push(vertex(from, segment), vertex(from, segment + 1), vertex(to, segment + 1));
        if (outline[to][0] > 0) indices.push(vertex(from, segment), vertex(to, segment + 1), vertex(to, segment));
      }
    }
  }
  const positions = Float32Array.from(points);
  const { min, max } = boundsOfPoints(positions);
  const bounds = { min: add(min, pivot), max: add(max, pivot) };
  return { origin: pivot, bounds, positions, indices: Uint32Array.from(indices), columns: [] };
}

/** Closed outlines, up the outside and down the inside. Levels whose bands follow on from each other share them. */
function ringsOf({ low, step, levels }: Profile, tolerance: number): Point[][] {
  const followsOn = (level: number): boolean =>
    levels[level].length === levels[level - 1].length &&
    levels[level].every(([inner, outer], band) => {
      const [innerBefore, outerBefore] = levels[level - 1][band];
      return inner <= outerBefore && outer >= innerBefore && inner > 0 === innerBefore > 0;
    });
  const rings: Point[][] = [];
  for (let first = 0, end = 1; first < levels.length; first = end++) {
    while (end < levels.length && followsOn(end)) end++;
    // Each ring reaches a little into the one before, so that no crack is left between them.
    const [bottom, top] = [low + step * Math.max(0, first - 0.25), low + step * end];
    for (const band of levels[first].keys()) {
      const [inside, outside] = [0, 1].map((side) => {
        const middles = levels
          .slice(first, end)
          .map((bands, at): Point => [bands[band][side], low + step * (first + at + 0.5)]);
        return simplified([[middles[0][0], bottom], ...middles, [middles[middles.length - 1][0], top]], tolerance);
      });
      rings.push([...outside, ...inside.reverse()]);
    }
  }
  return rings;
}

/** Douglas and Peucker's simplification. */
function simplified(line: Point[], tolerance: number): Point[] {
  const [start, end] = [line[0], line[line.length - 1]];
  const [run, rise] = [end[0] - start[0], end[1] - start[1]];
  let [furthest, most] = [0, tolerance * Math.hypot(run, rise)];
  for (const [at, [radius, height]] of line.entries()) {
    const away = Math.abs((radius - start[0]) * rise - (height - start[1]) * run);
    if (away > most) [furthest, most] = [at, away];
  }
  if (furthest === 0) return [start, end];
  return [
    ...simplified(line.slice(0, furthest + 1), tolerance).slice(0, -1),
    ...simplified(line.slice(furthest), tolerance),
  ];
}
