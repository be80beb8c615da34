import type { Job } from '../../core/job.ts';
import { SignedSets } from './signed-sets.ts';

/** Pairs of members, each with a vote that is positive if the two face the same way as they stand. */
interface Links {
  /** The links of member `m` start at `starts[m]`. */
  starts: Uint32Array;
  others: Int32Array;
  votes: Float32Array;
}

/**
 * Turns normals to agree with their neighbours. Each patch joins the neighbour with the strongest vote, and the votes
 * between joined patches are added up, round after round (Borůvka's contraction, after Jakob, Buchenau and Guthe,
 * 2019). A spanning tree lets one bad pair turn half a model; here a whole border must be wrong. Time is O(links).
 * Each point has the same number of `others` and `votes`. Returns each point's sign, and its connected piece.
 */
export async function agreeNormals(
  job: Job,
  count: number,
  others: Int32Array,
  votes: Float32Array,
): Promise<{ signs: Int8Array; pieces: Int32Array; pieceCount: number }> {
  const signs = new Int8Array(count).fill(1);
  const pieces = new Int32Array(count);
  const starts = new Uint32Array(count + 1);
  for (let point = 0; point < count; point++) {
    pieces[point] = point;
    starts[point + 1] = ((point + 1) * others.length) / count;
  }
  for (let links: Links = { starts, others, votes }; ; ) {
    const before = links.starts.length - 1;
    await job.advance('Orienting normals', 1 - before / count);
    const { patches, turns, patchCount } = joinStrongest(links);
    if (patchCount === before) return { signs, pieces, pieceCount: patchCount };
    for (let point = 0; point < count; point++) {
      signs[point] *= turns[pieces[point]];
      pieces[point] = patches[pieces[point]];
    }
    links = addUp(linksBetween(links, patches, turns, patchCount));
  }
}

function joinStrongest({ starts, others, votes }: Links): {
  patches: Int32Array;
  turns: Int8Array;
  patchCount: number;
} {
  const count = starts.length - 1;
  const [partners, strongest] = [new Int32Array(count), new Float32Array(count)];
  for (let member = 0; member < count; member++) {
    for (let link = starts[member]; link < starts[member + 1]; link++) {
      const other = others[link];
      const strength = Math.abs(votes[link]);
      if (strength > Math.abs(strongest[member])) {
        strongest[member] = votes[link];
        partners[member] = other;
      }
      if (strength > Math.abs(strongest[other])) {
        strongest[other] = votes[link];
        partners[other] = member;
      }
    }
  }
  const sets = new SignedSets(count);
  for (let member = 0; member < count; member++)
    if (strongest[member] !== 0) sets.join(member, partners[member], strongest[member]);
  const [patches, turns] = [new Int32Array(count).fill(-1), new Int8Array(count)];
  let patchCount = 0;
  for (let member = 0; member < count; member++) {
    const root = sets.rootOf(member);
    if (patches[root] < 0) patches[root] = patchCount++;
    patches[member] = patches[root];
    turns[member] = sets.sideOf(member);
  }
  return { patches, turns, patchCount };
}

/** The links that join different patches, each listed under the lower of the two. */
function linksBetween({ starts, others, votes }: Links, patches: Int32Array, turns: Int8Array, count: number): Links {
  const ends = new Uint32Array(count + 2);
  for (let member = 0; member < patches.length; member++) {
    for (let link = starts[member]; link < starts[member + 1]; link++) {
      const other = patches[others[link]];
      if (other !== patches[member] && votes[link] !== 0) ends[Math.min(other, patches[member]) + 2]++;
    }
  }
  for (let patch = 2; patch < ends.length; patch++) ends[patch] += ends[patch - 1];
  const between = { others: new Int32Array(ends[count + 1]), votes: new Float32Array(ends[count + 1]) };
  for (let member = 0; member < patches.length; member++) {
    for (let link = starts[member]; link < starts[member + 1]; link++) {
      const other = patches[others[link]];
      if (other === patches[member] || votes[link] === 0) continue;
      const at = ends[Math.min(other, patches[member]) + 1]++;
      between.others[at] = Math.max(other, patches[member]);
      between.votes[at] = votes[link] * turns[member] * turns[others[link]];
    }
  }
  return { starts: ends.subarray(0, count + 1), ...between };
}

/** Makes one link of all that join the same pair, in place. */
function addUp({ starts, others, votes }: Links): Links {
  const count = starts.length - 1;
  const placeOf = new Int32Array(count).fill(-1);
  let kept = 0;
  for (let member = 0, link = 0; member < count; member++) {
    starts[member] = kept;
    for (; link < starts[member + 1]; link++) {
      const other = others[link];
      if (placeOf[other] >= starts[member]) votes[placeOf[other]] += votes[link];
      else {
        placeOf[other] = kept;
        others[kept] = other;
        votes[kept++] = votes[link];
      }
    }
  }
  starts[count] = kept;
  return { starts, others, votes };
}
