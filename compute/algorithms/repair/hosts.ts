import { boundsOfPoints } from '../../geometry/bounds.ts';
import type { Surface } from '../../geometry/distance/closest-point.ts';
import { NONE } from '../../geometry/topology/surface.ts';
import type { Shells } from './shells.ts';

/** A shell is tested at its furthest vertex in each direction along each axis. */
const PROBES = 6;

/** For each shell, the larger shells that hold all of it, largest first. */
export function hostsOf(surface: Surface, { shellOfVertex, volumes }: Shells): number[][] {
  const probes = extremeVertices(surface, shellOfVertex, volumes.length);
  const windings: (Map<number, number> | undefined)[] = [];
  forEachCrossing(surface, probes, (probe, triangle, step) => {
    const shell = shellOfVertex[surface.indices[3 * triangle]];
    if (shell >= Math.floor(probe / PROBES)) return;
    windings[probe] ??= new Map();
    windings[probe].set(shell, (windings[probe].get(shell) ?? 0) + step);
  });
  return Array.from(volumes, (_, shell) => {
    const found = Array.from({ length: PROBES }, (_, probe) => windings[PROBES * shell + probe]);
    return [...(found[0]?.keys() ?? [])]
      .filter((host) => found.every((winding) => winding?.get(host)))
      .sort((a, b) => a - b);
  });
}

function extremeVertices({ positions, indices }: Surface, shellOfVertex: Uint32Array, count: number): Uint32Array {
  const extremes = new Int32Array(PROBES * count).fill(NONE);
  const isSeen = new Uint8Array(shellOfVertex.length);
  for (let corner = 0; corner < indices.length; corner++) {
    const vertex = indices[corner];
    if (isSeen[vertex]) continue;
    isSeen[vertex] = 1;
    for (let axis = 0, at = PROBES * shellOfVertex[vertex]; axis < 3; axis++, at += 2) {
      const value = positions[3 * vertex + axis];
      if (extremes[at] === NONE || value < positions[3 * extremes[at] + axis]) extremes[at] = vertex;
      if (extremes[at + 1] === NONE || value > positions[3 * extremes[at + 1] + axis]) extremes[at + 1] = vertex;
    }
  }
  return new Uint32Array(extremes.buffer);
}

/** Visits each triangle that the ray from a probe along x meets. The probes wait in a grid, so one pass serves all. */
function forEachCrossing(
  { positions, indices }: Surface,
  probes: Uint32Array,
  visit: (probe: number, triangle: number, step: number) => void,
): void {
  const { min, max } = boundsOfPoints(positions);
  const side = Math.ceil(Math.sqrt(Math.min(4 * probes.length, indices.length / 3)));
  const perUnit = (side - 1) / (Math.max(max[1] - min[1], max[2] - min[2]) || 1);
  const ys = new Int32Array(positions.length / 3).map((_, vertex) => (positions[3 * vertex + 1] - min[1]) * perUnit);
  const zs = ys.map((_, vertex) => (positions[3 * vertex + 2] - min[2]) * perUnit);
  const firstIn = new Int32Array(side * side).fill(NONE);
  const next = new Int32Array(probes.length);
  for (const [probe, vertex] of probes.entries()) {
    next[probe] = firstIn[ys[vertex] + side * zs[vertex]];
    firstIn[ys[vertex] + side * zs[vertex]] = probe;
  }
  for (let triangle = 0; 3 * triangle < indices.length; triangle++) {
    const a = indices[3 * triangle];
    const b = indices[3 * triangle + 1];
    const c = indices[3 * triangle + 2];
    for (let z = Math.min(zs[a], zs[b], zs[c]); z <= Math.max(zs[a], zs[b], zs[c]); z++) {
      for (let y = Math.min(ys[a], ys[b], ys[c]); y <= Math.max(ys[a], ys[b], ys[c]); y++) {
        for (let probe = firstIn[y + side * z]; probe !== NONE; probe = next[probe]) {
          const step = crossingOf(positions, 3 * probes[probe], 3 * a, 3 * b, 3 * c);
          if (step !== 0) visit(probe, triangle, step);
        }
      }
    }
  }
}

/** 1 or -1, by the triangle's facing, if the ray along x from `from` meets it; otherwise 0. */
function crossingOf(positions: Float32Array, from: number, a: number, b: number, c: number): number {
  const side = sideOf(positions, from, a, b);
  if (side !== sideOf(positions, from, b, c) || side !== sideOf(positions, from, c, a)) return 0;
  const ahead =
    (positions[a] - positions[from]) * areaOf(positions, from, b, c) +
    (positions[b] - positions[from]) * areaOf(positions, from, c, a) +
    (positions[c] - positions[from]) * areaOf(positions, from, a, b);
  return side * ahead > 0 ? side : 0;
}

function areaOf(positions: Float32Array, from: number, p: number, q: number): number {
  const y = positions[from + 1];
  const z = positions[from + 2];
  return (positions[p + 1] - y) * (positions[q + 2] - z) - (positions[p + 2] - z) * (positions[q + 1] - y);
}

/** A ray through the edge counts as lying a little further along y, and less still along z. */
function sideOf(positions: Float32Array, from: number, p: number, q: number): number {
  return Math.sign(
    areaOf(positions, from, p, q) || positions[p + 2] - positions[q + 2] || positions[q + 1] - positions[p + 1],
  );
}
