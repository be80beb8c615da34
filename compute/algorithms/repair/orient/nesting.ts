import type { Surface } from '../../../geometry/distance/closest-point.ts';
import { NONE } from '../../../geometry/topology/surface.ts';
import { enclosureOf } from '../shells/enclosure.ts';
import { forEachCrossing } from '../shells/line-crossings.ts';

/** A shell is tested at its furthest vertex in each direction along each axis. */
const PROBES = 6;

export interface Nesting {
  isInsideOut: Uint8Array;
  /** Parts are numbered from the largest. The wall of a cavity belongs to the part around it. */
  partOfShell: Uint32Array;
  partCount: number;
  /** 1 for a shell that lies in another. It is sought only in a mesh that may have a cavity. */
  isEnclosed: Uint8Array;
}

/**
 * Decides which shells are inside out. A shell in the open faces outwards. One in a solid turns with the outermost, and
 * is a cavity if it then faces inwards. `shellOf` gives a triangle's place in `volumes`, or `NONE` to ignore it.
 */
export function nestShells(surface: Surface, volumes: number[], shellOf: (triangle: number) => number): Nesting {
  const order = [...volumes.keys()].sort((a, b) => Math.abs(volumes[b]) - Math.abs(volumes[a]));
  const isMixed = volumes.some((volume) => volume < 0) && volumes.some((volume) => volume > 0);
  const hosts = isMixed ? hostsOf(surface, order, shellOf) : [];
  const [isInsideOut, isEnclosed] = [new Uint8Array(volumes.length), new Uint8Array(volumes.length)];
  const partOfShell = new Uint32Array(volumes.length);
  const facesIn = (shell: number): boolean => volumes[shell] < 0 !== Boolean(isInsideOut[shell]);
  let partCount = 0;
  for (const shell of order) {
    const around = hosts[shell] ?? [];
    isEnclosed[shell] = Number(around.length > 0);
    const isInSolid = around.reduce((winding, host) => winding + (facesIn(host) ? -1 : 1), 0) > 0;
    isInsideOut[shell] = isInSolid ? isInsideOut[around[0]] : Number(volumes[shell] < 0);
    partOfShell[shell] = facesIn(shell) ? partOfShell[around[around.length - 1]] : partCount++;
  }
  return { isInsideOut, partOfShell, partCount, isEnclosed };
}

/** `nestShells` for shells that are given as lists of triangles. */
export function nestTriangleLists(
  surface: Surface,
  shells: Uint32Array[],
  volumes = shells.map((triangles) => enclosureOf(surface, triangles).volume),
): Nesting {
  const shellOf = new Int32Array(surface.indices.length / 3).fill(NONE);
  for (const [shell, triangles] of shells.entries())
    for (let at = 0; at < triangles.length; at++) shellOf[triangles[at]] = shell;
  return nestShells(surface, volumes, (triangle) => shellOf[triangle]);
}

/** For each shell, the larger shells that hold all of it, largest first. A host may have a hole on one side of a probe. */
function hostsOf(surface: Surface, order: number[], shellOf: (triangle: number) => number): number[][] {
  const ranks = new Uint32Array(order.length);
  for (const [rank, shell] of order.entries()) ranks[shell] = rank;
  // Two for each probe: behind it and ahead of it.
  const windings: (Map<number, number> | undefined)[] = [];
  forEachCrossing(surface, extremePoints(surface, order.length, shellOf), (probe, triangle, step, side) => {
    const shell = shellOf(triangle);
    if (shell === NONE || ranks[shell] >= ranks[Math.floor(probe / PROBES)]) return;
    const at = 2 * probe + Number(side > 0);
    windings[at] ??= new Map();
    windings[at].set(shell, (windings[at].get(shell) ?? 0) + step);
  });
  return Array.from(ranks, (_, shell) => {
    const probes = Array.from({ length: PROBES }, (_, probe) => 2 * (PROBES * shell + probe));
    return [...new Set([0, 1].flatMap((side) => [...(windings[probes[0] + side]?.keys() ?? [])]))]
      .filter((host) => probes.every((at) => windings[at]?.get(host) || windings[at + 1]?.get(host)))
      .sort((a, b) => ranks[a] - ranks[b]);
  });
}

function extremePoints({ positions, indices }: Surface, count: number, shellOf: (at: number) => number): Float64Array {
  const extremes = new Int32Array(PROBES * count).fill(NONE);
  const lastShell = new Int32Array(positions.length / 3).fill(NONE);
  for (let corner = 0; corner < indices.length; corner++) {
    const vertex = indices[corner];
    const shell = shellOf((corner / 3) | 0);
    if (shell === NONE || lastShell[vertex] === shell) continue;
    lastShell[vertex] = shell;
    for (let axis = 0, at = PROBES * shell; axis < 3; axis++, at += 2) {
      const value = positions[3 * vertex + axis];
      if (extremes[at] === NONE || value < positions[3 * extremes[at] + axis]) extremes[at] = vertex;
      if (extremes[at + 1] === NONE || value > positions[3 * extremes[at + 1] + axis]) extremes[at + 1] = vertex;
    }
  }
  return new Float64Array(3 * extremes.length).map((_, at) => positions[3 * extremes[Math.floor(at / 3)] + (at % 3)]);
}
