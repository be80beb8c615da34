import { type Column, elementBytes } from '../../geometry/attribute.ts';
import { areaVector, type Surface } from '../../geometry/distance/closest-point.ts';
import { nextCorner, previousCorner } from '../../geometry/topology/triangles.ts';
import type { CornerLinks } from './space.ts';

const NONE = -1;

/** For each vertex, the first vertex that has the same welded position and the same values in `columns`. */
export function firstWithSameValues(welded: Uint32Array, columns: Column[]): Uint32Array {
  const first = welded.slice();
  const nextDistinct = new Int32Array(welded.length).fill(NONE);
  const sizes = columns.map(elementBytes);
  const isSame = (a: number, b: number): boolean =>
    columns.every(({ bytes }, index) => {
      const size = sizes[index];
      for (let i = 0; i < size; i++) if (bytes[a * size + i] !== bytes[b * size + i]) return false;
      return true;
    });
  for (let vertex = 0; vertex < welded.length; vertex++) {
    let other = welded[vertex];
    while (other !== vertex && !isSame(other, vertex)) {
      if (nextDistinct[other] === NONE) nextDistinct[other] = vertex;
      other = nextDistinct[other];
    }
    first[vertex] = other;
  }
  return first;
}

export interface Splits {
  materials: Uint16Array | undefined;
  /** For each triangle, whether its texture is mirrored. */
  mirrored: Uint8Array | undefined;
  /** Degrees. */
  sharpAngle: number | undefined;
}

/**
 * Gives new wedges, in place, to corners that a change of material, a mirror line or a sharp edge parts from the rest
 * of their wedge. Such edges then behave as seams. Returns the old wedge of each new one, in order.
 */
export function splitWedges(
  surface: Surface,
  { heads, nexts }: CornerLinks,
  wedges: Uint32Array,
  wedgeCount: number,
  { materials, mirrored, sharpAngle }: Splits,
): number[] {
  const { indices } = surface;
  const [normalA, normalB] = [new Float64Array(3), new Float64Array(3)];
  const leastCosine = Math.cos(((sharpAngle ?? 180) * Math.PI) / 180);
  const isAlike = (a: number, b: number): boolean =>
    materials?.[a] === materials?.[b] && mirrored?.[a] === mirrored?.[b];
  const isSmooth = (a: number, b: number): boolean => {
    if (!isAlike(a, b)) return false;
    if (sharpAngle === undefined) return true;
    const sizes = areaVector(surface, a, normalA) * areaVector(surface, b, normalB);
    return normalA[0] * normalB[0] + normalA[1] * normalB[1] + normalA[2] * normalB[2] >= (leastCosine - 1e-9) * sizes;
  };

  const parents: number[] = [];
  const fan: number[] = [];
  const groups: number[] = [];
  const groupOf = (member: number): number => {
    let root = member;
    while (groups[root] !== root) root = groups[root] = groups[groups[root]];
    return root;
  };
  // For each neighbour, the vertex round which it was last met, and at which place in that fan.
  const [metAt, metBy] = [new Int32Array(heads.length).fill(NONE), new Uint32Array(heads.length)];

  for (let vertex = 0; vertex < heads.length; vertex++) {
    let size = 0;
    let maySplit = sharpAngle !== undefined;
    for (let corner = heads[vertex]; corner !== NONE; corner = nexts[corner], size++) {
      fan[size] = corner;
      groups[size] = size;
      maySplit ||= !isAlike((corner / 3) | 0, (fan[0] / 3) | 0);
    }
    let groupCount = size;
    for (let side = 0; maySplit && side < 2 * size; side++) {
      const member = side >> 1;
      const neighbour = indices[(side & 1 ? previousCorner : nextCorner)(fan[member])];
      const other = metBy[neighbour];
      const isJoined =
        metAt[neighbour] === vertex &&
        wedges[fan[other]] === wedges[fan[member]] &&
        isSmooth((fan[other] / 3) | 0, (fan[member] / 3) | 0);
      if (isJoined && groupOf(other) !== groupOf(member)) {
        groups[groupOf(member)] = groupOf(other);
        groupCount--;
      }
      metAt[neighbour] = vertex;
      metBy[neighbour] = member;
    }
    if (!maySplit || groupCount <= 1) continue;
    const newWedges = new Map<number, number>();
    for (let member = 0; member < size; member++) {
      const group = groupOf(member);
      if (!newWedges.has(group)) newWedges.set(group, wedgeCount + parents.push(wedges[fan[member]]) - 1);
      wedges[fan[member]] = newWedges.get(group) as number;
    }
  }
  return parents;
}
