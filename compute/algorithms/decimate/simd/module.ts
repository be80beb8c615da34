import { type Heap, startSimd } from '../../../parallel/simd.ts';
import url from './module.as.ts?simd';

/** An address in the heap. */
type At = number;
/** Booleans are given as they are, and come back as zero or one. */
type Flag = boolean | number;
type Range<Rest extends unknown[] = [], Result = void> = (first: number, end: number, ...rest: Rest) => Result;

/** Functions whose ranges may run on several threads at once. */
export interface ParallelEntries {
  listOpen: Range<[found: At], number>;
  listTips: Range<[sums: At, found: At], number>;
  placeSamples: Range<
    [surface: At, areas: At, before: At, grain: number, perArea: number, count: number, to: At, under: At]
  >;
  lockCuts: Range<[shared: At, weights: At]>;
  scalePoints: Range<[factor: number]>;
  weldTriangles: Range<[source: At, welded: At], number>;
  findNearest: Range<[tree: At, points: At, found: At, enough: number, isHinted: Flag]>;
  findCrossings: Range<[tree: At, found: At]>;
  listNear: Range<[surface: At, tree: At, reach: number, found: At], number>;
  findAreas: Range<[surface: At, areas: At, least: number], number>;
  startVertices: Range<[live: At]>;
  surveyLive: Range;
  findCells: Range<[cells: At, cellsPerUnit: number, x: number, y: number, z: number, mask: number]>;
  collapsePatches: Range<[threshold: number, rounds: number], number>;
  startFitTriangles: Range;
  startFitVertices: Range;
  gatherPulls: Range<[], number>;
  moveVertices: Range;
  markTurned: Range;
  measureTriangles: Range<[floor: number]>;
  countClashes: Range<[list: At], number>;
  walkCharts: Range<[owners: At, points: At, starts: At, fractions: At]>;
}

type Skim<Rest extends unknown[] = []> = (
  first: number,
  end: number,
  from: number,
  to: number,
  ...rest: Rest
) => unknown;

/**
 * Functions that scatter from triangles to vertices. Each thread takes a range of vertices, and skims all the triangles for
 * them, a run at a time. That needs no atomics, and any ranges give the same result.
 */
export interface SkimEntries {
  linkCorners: Skim<[owners: At]>;
  addBalances: Skim<[balances: At]>;
  markTwins: Skim;
  sumNormals: Skim<[sums: At]>;
}

/** The functions of module.as.ts. Each is explained where it is written. */
export interface DecimateSimd extends ParallelEntries, SkimEntries {
  fillBytes(at: At, value: number, bytes: number): void;
  copyBytes(to: At, from: At, bytes: number): void;
  renumber(values: At, count: number, fresh: At, firsts: At): number;
  gatherItems(to: At, from: At, words: number, order: At, count: number): void;
  countKeysUpTo(keys: At, count: number, most: number): number;
  keyOfRank(keys: At, count: number, rank: number): number;
  dropGoneTriangles(cornerCount: number): number;

  dropMarked(items: At, bytes: number, triangleCount: number): void;
  growRegion(seed: number, tolerance: number, most: number, trusted: number): Flag;
  flagRegion(flags: At): void;
  findBumps(bumps: At, count: number): void;
  areaBeside(areas: At, cosine: number): number;
  takeRegion(slack: number): void;

  sortByCell: Range<[cells: At, counts: At, order: At]>;
  toStarts(counts: At, length: number): void;
  countFitting: Range<[order: At, lasts: At, shared: At, mostVertices: number], number>;
  packCorners: Range<[piece: At]>;
  packSeeds: Range<[piece: At]>;
  dropDead(count: number): number;
  cutPatches(count: number, cells: At, counts: At, cellCount: number, patchBits: number, threshold: number): void;
  listCandidates(count: number, threshold: number): number;
  collapseRound: Range<[threshold: number, round: number, rounds: number, most: number, isCut: Flag], number>;
  notePatches(count: number, patches: At): void;

  buildTree(tree: At, count: number, room: At): void;
  fitBoxes(tree: At, slanted: number): Flag;
  markNearPairs: Range<[surface: At, pairs: At, tree: At, reach: number, marks: At]>;
  listPoints: Range<[nearest: At]>;
  meanDistanceTo(tree: At, count: number): number;
  undoTurned: Range<[waiting: At]>;
  approachGoals: Range<[goals: At, arrived: At, fraction: number, maySlide: Flag], number>;
  liftGoals: Range<[goals: At, lift: number]>;
  untangleKnot(first: number, second: number): Flag;
  polishWork(): number;
  polishWorst(): Flag;
  refill(count: number): void;
}

export function startModule(heap: Heap): Promise<DecimateSimd> {
  return startSimd(url, heap);
}

/** One of the module's exported variables. */
export function variableOf(simd: DecimateSimd, name: string): { value: number } {
  const variable = (simd as unknown as Record<string, WebAssembly.Global | undefined>)[name];
  if (!variable) throw new Error(`the decimation module has no variable named ${name}`);
  return variable;
}
