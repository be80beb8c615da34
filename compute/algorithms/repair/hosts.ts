import type { Surface } from '../../geometry/distance/closest-point.ts';
import { NONE } from '../../geometry/topology/surface.ts';
import { forEachCrossing } from './line-crossings.ts';
import type { Shells } from './shells.ts';

/** A shell is tested at its furthest vertex in each direction along each axis. */
const PROBES = 6;

export interface Nesting {
  isInsideOut: Uint8Array;
  /** The wall of a cavity belongs to the part around it. */
  partOfShell: Uint32Array;
  partCount: number;
  /** 1 for a shell that lies in another. It is sought only in a mesh that may have a cavity. */
  isEnclosed: Uint8Array;
}

/** A shell in the open faces outwards. One in a solid turns with the outermost, and is a cavity if it then faces inwards. */
export function nestShells(surface: Surface, shells: Shells): Nesting {
  const { volumes } = shells;
  const isMixed = volumes.some((volume) => volume < 0) && volumes.some((volume) => volume > 0);
  const hosts = isMixed ? hostsOf(surface, shells) : [];
  const [isInsideOut, isEnclosed] = [new Uint8Array(volumes.length), new Uint8Array(volumes.length)];
  const partOfShell = new Uint32Array(volumes.length);
  const facesIn = (shell: number): boolean => volumes[shell] < 0 !== Boolean(isInsideOut[shell]);
  let partCount = 0;
  for (let shell = 0; shell < volumes.length; shell++) {
    const around = hosts[shell] ?? [];
    isEnclosed[shell] = Number(around.length > 0);
    const isInSolid = around.reduce((winding, host) => winding + (facesIn(host) ? -1 : 1), 0) > 0;
    isInsideOut[shell] = isInSolid ? isInsideOut[around[0]] : Number(volumes[shell] < 0);
    const isCavity = facesIn(shell);
    partOfShell[shell] = isCavity ? partOfShell[around[around.length - 1]] : partCount++;
  }
  return { isInsideOut, partOfShell, partCount, isEnclosed };
}

/** For each shell, the larger shells that hold all of it, largest first. */
function hostsOf(surface: Surface, { shellOfVertex, volumes }: Shells): number[][] {
  const extremes = extremeVertices(surface, shellOfVertex, volumes.length);
  const probes = new Float64Array(3 * extremes.length).map(
    (_, at) => surface.positions[3 * extremes[Math.floor(at / 3)] + (at % 3)],
  );
  const windings: (Map<number, number> | undefined)[] = [];
  forEachCrossing(surface, probes, (probe, triangle, step, side) => {
    const shell = shellOfVertex[surface.indices[3 * triangle]];
    if (side < 0 || shell >= Math.floor(probe / PROBES)) return;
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
