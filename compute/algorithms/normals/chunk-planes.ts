import { sharedArray } from '../../parallel/shared-arrays.ts';
import { PlaneFit } from '../spatial/plane-fit.ts';
import type { NearestNeighbours } from './neighbour-search.ts';

/**
 * Points whose second variance is under the first fraction of their greatest are a line and its noise; under the second
 * too, if they are about as thick as broad.
 */
const [NARROW, ROD, ROD_THICKNESS] = [0.1, 0.25, 0.3];

/** Points along a noisy `line` fix a plane, but it is that of their noise. */
export const SHAPE = { none: 0, line: 1, plane: 2 } as const;
/** How many of its neighbours are kept for each point, from the nearest outwards. */
export const KEPT_NEIGHBOURS = 6;

/** What the neighbourhoods of a chunk's points show, by each point's place in the chunk's tree. In shared memory. */
export interface ChunkPlanes {
  shapes: Uint8Array;
  /** Of either sign. */
  normals: Float64Array;
  /** Some neighbours' places in the cloud, and a bit for each of those that is higher than the point. */
  links: Uint32Array;
  above: Uint8Array;
  upAxis: number;
}

export function planesFor(count: number, upAxis: number): ChunkPlanes {
  return {
    shapes: sharedArray(Uint8Array, count),
    normals: sharedArray(Float64Array, 3 * count),
    links: sharedArray(Uint32Array, KEPT_NEIGHBOURS * count),
    above: sharedArray(Uint8Array, count),
    upAxis,
  };
}

/** Fills `planes`, a point at a time. */
export class PlaneWriter {
  private readonly plane = new PlaneFit();

  constructor(private readonly planes: ChunkPlanes) {}

  fit(place: number, { offsets, members }: NearestNeighbours): void {
    const { shapes, normals, links, above, upAxis } = this.planes;
    const { normal, variances } = this.plane;
    if (this.plane.fit(offsets, members.length)) {
      const least = variances[0] > ROD_THICKNESS * variances[1] ? ROD : NARROW;
      shapes[place] = variances[1] < least * variances[2] ? SHAPE.line : SHAPE.plane;
    } else shapes[place] = SHAPE.none;
    for (let c = 0; c < 3; c++) normals[3 * place + c] = normal[c];
    let bits = 0;
    for (let link = 0; link < KEPT_NEIGHBOURS; link++) {
      const slot = Math.ceil(((link + 1) * members.length) / KEPT_NEIGHBOURS) - 1;
      links[KEPT_NEIGHBOURS * place + link] = members[slot];
      bits |= +(offsets[3 * slot + upAxis] > 0) << link;
    }
    above[place] = bits;
  }
}
