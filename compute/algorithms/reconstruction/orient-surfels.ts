import type { Job } from '../../core/job.ts';
import { add, dot, length, scale, subtract, type Vec3, vectorAt } from '../../geometry/vector.ts';
import { parallelFor } from '../../parallel/parallel-for.ts';
import { sharedArray } from '../../parallel/shared-arrays.ts';
import { agreeNormals } from '../normals/agree-normals.ts';
import type { ClearSamples } from '../sampling/clear-samples.ts';
import { LINKS, type Surfels } from './fit-surfels.loop.ts';
import { knownSide, voteSides } from './vote-sides.loop.ts';

/** A piece of fewer surfels is a clump of outliers. */
const LEAST_PIECE = 12;
/** A surface whose normals add up to less than this fraction of its area is a closed one with holes. */
export const MOST_OPENNESS = 0.3;
/** A piece is asked at this many of its surfels how larger ones lie, by about this many sums in all. */
const [PROBES, MOST_SUMS] = [9, 2e7];

/** Sums over some surfels. */
export interface SurfelSums {
  area: number;
  /** Of the normals, by area: zero for a closed surface. */
  vectorArea: Vec3;
  /** Of the normals away from the centre: three times the volume, for a closed surface that faces out. */
  flux: number;
}

export function momentsOf({ points, normals, areas }: Surfels, members: ArrayLike<number>): SurfelSums {
  const [vectorArea, centre]: Vec3[] = [
    [0, 0, 0],
    [0, 0, 0],
  ];
  let [area, flux] = [0, 0];
  for (let at = 0; at < members.length; at++) {
    const i = members[at];
    area += areas[i];
    for (let c = 0; c < 3; c++) {
      vectorArea[c] += areas[i] * normals[3 * i + c];
      centre[c] += areas[i] * points[3 * i + c];
      flux += areas[i] * normals[3 * i + c] * points[3 * i + c];
    }
  }
  return { area, vectorArea, flux: flux - dot(vectorArea, centre) / area };
}

/**
 * Turns the normals to agree within each connected piece, and then each piece to face out: as the file's normals or
 * scanners say, or else away from its own inside, into a cavity, up, or as the larger pieces round it do.
 * Returns the surfels that are no outliers.
 */
export async function orientSurfels(
  job: Job,
  samples: ClearSamples,
  surfels: Surfels,
  upAxis: number,
): Promise<number[]> {
  const { normals, areas, links } = surfels;
  const { values, noise } = samples;
  const votes = sharedArray(Float32Array, links.length);
  await parallelFor(job, voteSides, areas.length, { surfels, values, noise, votes }, { stage: 'Comparing normals' });
  const { signs, pieces, pieceCount } = await agreeNormals(job, areas.length, links, votes);
  const supports = supportsOf(links, votes, signs);
  const lists = Array.from({ length: pieceCount }, (): number[] => []);
  for (let i = 0; i < areas.length; i++) {
    for (let c = 0; c < 3; c++) normals[3 * i + c] *= signs[i] * supports[i];
    if (areas[i] > 0) lists[pieces[i]].push(i);
  }
  const sorted = lists
    .filter((members) => members.length >= LEAST_PIECE)
    .map((members) => ({ members, ...momentsOf(surfels, members) }))
    .sort((a, b) => b.area - a.area);

  const turn = (members: number[]): void => {
    for (const i of members) for (let c = 0; c < 3; c++) normals[3 * i + c] *= -1;
  };
  const oriented: number[] = [];
  const stride = Math.ceil((PROBES * sorted.length * areas.length) / MOST_SUMS);
  const isOnGround = sorted.length > 0 && Math.abs(sorted[0].vectorArea[upAxis]) > 0.6 * sorted[0].area;
  for (const { members, area, vectorArea, flux } of sorted) {
    await job.advance('Orienting pieces', oriented.length / areas.length);
    const known = members.reduce((sum, i) => sum + areas[i] * knownSide(normals, values, i), 0);
    const rise = vectorArea[upAxis] / area;
    const bulge = flux / area ** 1.5;
    let side = flux;
    if (Math.abs(known) > 0.6 * area) side = known;
    else if (length(vectorArea) < MOST_OPENNESS * area) {
      if (!isOnGround && fieldAt(surfels, members, oriented, stride).winding > 0.75) side = -flux;
    } else if (isOnGround) side = Math.abs(rise) > 0.3 ? rise : flux;
    else if (Math.abs(bulge) < 0.15)
      side = fieldAt(surfels, members, oriented, stride).agreement || bulge + 0.02 * rise;
    if (side < 0) turn(members);
    for (const i of members) oriented.push(i);
  }
  // A solid faces out, whatever its file says.
  const whole = momentsOf(surfels, oriented);
  if (length(whole.vectorArea) < MOST_OPENNESS * whole.area && whole.flux < 0 && !isOnGround) turn(oriented);
  return oriented;
}

/** 1 for a normal that its neighbours bear out, and less, down to -1, for one that they contradict. */
function supportsOf(links: Int32Array, votes: Float32Array, signs: Int8Array): Float32Array {
  const [sums, totals] = [new Float32Array(signs.length), new Float32Array(signs.length)];
  for (let link = 0; link < links.length; link++) {
    const i = (link / LINKS) | 0;
    const j = links[link];
    const vote = votes[link] * signs[i] * signs[j];
    sums[i] += vote;
    sums[j] += vote;
    totals[i] += Math.abs(vote);
    totals[j] += Math.abs(vote);
  }
  return sums.map((sum, i) => Math.max(-1, Math.min(1, (1.5 * sum) / totals[i] || 0)));
}

/** The mean winding number of `sources` over a piece, and how well its normals follow their field, as dipoles' would. */
function fieldAt(
  { points, normals, areas }: Surfels,
  members: number[],
  sources: number[],
  stride: number,
): { winding: number; agreement: number } {
  let [winding, agreement] = [0, 0];
  for (let probe = 0; probe < PROBES; probe++) {
    const member = members[Math.floor(((probe + 0.5) * members.length) / PROBES)];
    const place = vectorAt(points, member);
    let field: Vec3 = [0, 0, 0];
    for (let at = 0; at < sources.length; at += stride) {
      const [offset, normal] = [subtract(vectorAt(points, sources[at]), place), vectorAt(normals, sources[at])];
      const area = stride * areas[sources[at]];
      const squared = dot(offset, offset) + area / 4;
      const strength = area / (squared * Math.sqrt(squared));
      winding += (strength * dot(offset, normal)) / (4 * Math.PI * PROBES);
      field = add(field, scale(subtract(normal, scale(offset, (3 * dot(offset, normal)) / squared)), strength));
    }
    agreement += dot(field, vectorAt(normals, member));
  }
  return { winding, agreement };
}
