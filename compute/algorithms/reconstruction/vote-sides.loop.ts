import { defineLoop } from '../../parallel/parallel-for.ts';
import { LINKS, type Surfels } from './fit-surfels.loop.ts';
import { CHANNELS } from './samples.ts';

/** How strongly two surfels that lie over one another are taken to face opposite ways, as a wall's two sides do. */
const STACKING = 8;
/** What the file's own normals add to a vote: they decide a doubtful pair, and a plain contradiction overrules them. */
const KNOWN = 0.5;

/** 1 or -1 as a surfel's normal agrees with the way that its sample is known to face, or zero. */
export function knownSide(normals: Float32Array, values: Float32Array, index: number): number {
  let cosine = 0;
  for (let c = 0; c < 3; c++) cosine += normals[3 * index + c] * values[CHANNELS * index + c];
  return Math.sign(cosine);
}

/** For each link, a vote that is positive if its two normals face the same side of the surface. */
export const voteSides = defineLoop(
  'vote-sides',
  (args: { surfels: Surfels; values: Float32Array; noise: number; votes: Float32Array }) => {
    const { surfels, values, noise, votes } = args;
    const { points, normals, areas, confidences, links } = surfels;
    return (first, end) => {
      for (let i = first; i < end; i++) {
        if (areas[i] === 0) continue;
        const known = KNOWN * knownSide(normals, values, i);
        for (let link = LINKS * i; link < LINKS * (i + 1); link++) {
          const j = links[link];
          if (j === i || areas[j] === 0) continue;
          let cosine = 0;
          let aboveI = 0;
          let aboveJ = 0;
          let squared = 4 * noise * noise + Number.MIN_VALUE;
          for (let c = 0; c < 3; c++) {
            const step = points[3 * j + c] - points[3 * i + c];
            cosine += normals[3 * i + c] * normals[3 * j + c];
            aboveI += normals[3 * i + c] * step;
            aboveJ += normals[3 * j + c] * step;
            squared += step * step;
          }
          // Along an arc or round a crease, each point lies to the same side of the other's plane.
          const vote = Math.max(-1, Math.min(1, cosine - (STACKING * aboveI * aboveJ) / squared));
          // Of two equal votes, that of the more nearly level pair is the safer.
          const levelness = 1 / (1 + (4 * Math.abs(aboveI * aboveJ)) / squared);
          const prior = known === 0 ? 0 : known * knownSide(normals, values, j);
          votes[link] = (vote * levelness + prior) * confidences[i] * confidences[j];
        }
      }
    };
  },
);
