import { USUAL_DETAIL } from '../defaults.ts';
import type { SolidVoxels } from '../solid/volume.ts';
import { endOfLimb, fromRidge, LIMB_SLENDERNESS, type Limb, measureLimb } from './limb.ts';
import type { DetailScale } from './seeds.ts';
import type { Tips } from './tips.ts';

/** In voxels. A twig that gets less far than this past halfway to the wall shows only the grid. */
const LEAST_TWIG = 2;

/** A branch as voxels. */
export interface Strand {
  /** Slots, from its free end inwards. Unless it is a trunk, the last is on a loop or on an earlier strand. */
  run: number[];
  detail: number;
  /** The one strand of a part with no loop that hangs on nothing. It may be a single voxel. */
  isTrunk: boolean;
  /** Whether it starts on the surface, at a corner. */
  isFromCorner: boolean;
}

export interface Forest {
  /** By slot; -1 on a loop and at the root of a part that has none. */
  parents: Int32Array;
  roots: number[];
  onLoops: Set<number>;
  tips: Tips;
  corners: Set<number>;
}

interface Leaf {
  limb: Limb;
  slenderness: number;
  detail: number;
}

/** The ways from all the tips, with the means to cut them back. */
class Tree {
  readonly links = new Map<number, number[]>();

  constructor(private readonly forest: Forest) {
    const { parents, roots, onLoops, tips, corners } = forest;
    for (const slot of [...roots, ...onLoops]) this.links.set(slot, []);
    for (const tip of [...tips.keys(), ...corners]) {
      const way = [tip];
      for (let at = tip; !this.links.has(at) && parents[at] >= 0; way.push(at)) at = parents[at];
      // The way from a speck that is left out leads to no root.
      if (!this.links.has(way[way.length - 1])) continue;
      for (let i = way.length - 2; i >= 0; i--) {
        this.links.set(way[i], [way[i + 1]]);
        this.around(way[i + 1]).push(way[i]);
      }
    }
  }

  around(slot: number): number[] {
    return this.links.get(slot) ?? [];
  }

  isLeaf(slot: number): boolean {
    return this.around(slot).length === 1 && !this.forest.onLoops.has(slot);
  }

  /** As far as a junction, a loop or another leaf. */
  runFrom(leaf: number): number[] {
    const run = [leaf, this.around(leaf)[0]];
    for (let [before, at] = run; this.around(at).length === 2 && !this.forest.onLoops.has(at); run.push(at)) {
      const [first, second] = this.around(at);
      [before, at] = [at, first === before ? second : first];
    }
    return run;
  }

  cut(run: readonly number[]): void {
    const others = this.around(run[run.length - 1]);
    others.splice(others.indexOf(run[run.length - 2]), 1);
    for (const slot of run.slice(0, -1)) this.links.delete(slot);
  }
}

/** The part of a trunk between its two ends: one voxel if they meet, as in a ball, a cube or a disc. */
function trimTrunk(volume: SolidVoxels, whole: number[], corners: Set<number>): number[] {
  const climbed = (way: number[]): number[] => (corners.has(way[0]) ? way : fromRidge(volume, way)).toReversed();
  const run = climbed(climbed(whole));
  const [first, fromLast] = [run, run.toReversed()].map((way) => {
    if (corners.has(way[0])) return 0;
    const limb = measureLimb(volume, way);
    return endOfLimb(volume, limb, way.length - 1, limb.neck.slenderness >= LIMB_SLENDERNESS + 0.3);
  });
  const last = run.length - 1 - fromLast;
  const middle = run[(first + last) >> 1];
  return last - first < Math.max(2, volume.depthOf(middle) / 4) ? [middle] : run.slice(first, last + 1);
}

/**
 * Cuts off the least of the branches again and again, so that of two forks at the end of a limb one goes as a spur
 * and the other goes on as the limb. Returns the strands in the opposite order, each after the one that it hangs on.
 */
export async function pruneForest(
  volume: SolidVoxels,
  forest: Forest,
  scale: DetailScale,
  advance: (fraction: number) => Promise<void>,
): Promise<Strand[]> {
  const { tips, corners } = forest;
  const tree = new Tree(forest);
  const assess = (run: number[]): Leaf => {
    const limb = measureLimb(volume, run);
    if (corners.has(run[0])) return { limb, slenderness: Infinity, detail: 0 };
    // A tip's credit is lowered for the sake of a rival. Once that has been cut, the tip stands for both.
    const claim = tips.get(run[0]);
    const hasRival = claim && tree.links.has(claim.rival) && !run.slice(0, -1).includes(claim.rival);
    const slenderness = Math.min(hasRival ? claim.credit : Infinity, limb.neck.slenderness);
    return { limb, slenderness, detail: slenderness > 0 ? scale.detailOf(run, slenderness) : Infinity };
  };
  const lone = forest.roots.filter((root) => tree.around(root).length === 0);
  let leaves = [...tree.links.keys()].filter((slot) => tree.isLeaf(slot)).map((slot) => assess(tree.runFrom(slot)));
  const trunks = lone.map((root): Strand => ({ run: [root], detail: 0, isTrunk: true, isFromCorner: false }));
  const cuts: (Leaf & { step: number })[] = [];
  const ways = new Map<number, number>();

  for (let step = 101; step >= 0; step--) {
    await advance(1 - step / 101);
    const waiting = leaves.filter(({ detail }) => detail < step);
    const due = leaves.filter(({ detail }) => detail >= step);
    due.sort((a, b) => a.slenderness - b.slenderness || a.limb.run.length - b.limb.run.length);
    for (const known of due) {
      const tip = known.limb.run[0];
      if (!tree.isLeaf(tip)) continue;
      const run = tree.runFrom(tip);
      if (tree.isLeaf(run[run.length - 1])) {
        const kept = trimTrunk(volume, run, corners);
        trunks.push({ run: kept, detail: 0, isTrunk: true, isFromCorner: false });
        const middle = run.indexOf(kept[0]);
        for (const [i, slot] of run.entries()) if (i !== middle) ways.set(slot, run[i < middle ? i + 1 : i - 1]);
        tree.cut(run);
      } else if (run.length > known.limb.run.length) {
        const leaf = assess(run);
        (leaf.detail >= step ? due : waiting).push(leaf);
      } else {
        cuts.push({ ...known, step });
        for (let i = 1; i < run.length; i++) ways.set(run[i - 1], run[i]);
        tree.cut(run);
      }
    }
    leaves = waiting;
  }

  const strands = [...trunks];
  const taken = new Set([...forest.onLoops, ...trunks.flatMap(({ run }) => run)]);
  for (const { limb, step } of cuts.reverse()) {
    const isFromCorner = corners.has(limb.run[0]);
    const run = [limb.run[isFromCorner ? 0 : endOfLimb(volume, limb, limb.run.length - 2, true)]];
    for (let at = run[0]; !taken.has(at); run.push(at)) at = ways.get(at) as number;
    const [tip, base] = [run[0], run[run.length - 1]];
    const span = volume.gapBetween(tip, base);
    if (step > 100 || tip === base || (step > USUAL_DETAIL && span < LEAST_TWIG + volume.depthOf(base) / 2)) continue;
    for (const slot of run) taken.add(slot);
    strands.push({ run, detail: step, isTrunk: false, isFromCorner });
  }
  return strands;
}
