import { type EditRules, type HeldSurface, MIN_HEIGHT } from './editable-mesh.ts';

/** What a vertex may do. An edge collapses towards the end of the higher kind. */
export const INTERIOR = 0;
/** On a border or a seam: it merges with another such vertex only along that line. */
export const ON_LINE = 1;
/** Where seams meet or end, or locked: it neither moves nor goes. */
export const FIXED = 2;

/** A vertex with more triangles than this is fixed, since finding its kind takes their square. */
export const MAX_VALENCE = 128;

/** A vertex's key is the float32 bits of its cheapest collapse's cost, or one of these. */
export const STALE_KEY = 0xfffffffd;
export const BLOCKED_KEY = 0xfffffffe;
export const DEAD_KEY = 0xffffffff;

/** A welded mesh in working units. */
export interface WorkMesh extends HeldSurface {
  /** Attribute values that count in the cost, `channelCount` for each wedge, scaled to act as lengths. */
  channels: Float32Array;
  channelCount: number;
  /** For each vertex, a factor on its error. Infinity locks it. Absent if all are one. */
  weights?: Float32Array;
}

/** How closely a new vertex keeps to the old ones. */
export interface Restraint {
  /** How firmly the tip of a spike or a fin is held. */
  tipWeight: number;
  /** The pull of a new vertex towards its edge's midpoint, which settles it on flat areas. */
  midpointPull: number;
  /** `minFacing` falls by this times the square of how far the surface's normals cancel, or thin limbs could not go. */
  facingRelief: number;
}

/** Slack lowers the mean error, but lets a few vertices fly off, which only polishing brings back. */
export const RESTRAINTS = {
  slack: { tipWeight: 20, midpointPull: 1e-4, facingRelief: 30 },
  loose: { tipWeight: 20, midpointPull: 1e-4, facingRelief: 1000 },
  firm: { tipWeight: 100, midpointPull: 1e-3, facingRelief: 0 },
} satisfies Record<string, Restraint>;

export interface CollapseRules extends EditRules, Restraint {
  usesVolume: boolean;
  /** A limit on a vertex's root mean square distance from the surface that it stands for. */
  maxDeviation: number;
  /** Costs an edge by one end's quadric at the other end. That takes a third of the time, and orders less well. */
  isRough?: boolean;
  /** Tests every collapse against the rest of the mesh, on the CPU. */
  avoidsCrossings?: boolean;
}

/** The mesh's own numbering is kept. */
export interface Collapsed {
  positions: Float32Array;
  /** Of the triangles that are left. */
  indices: Uint32Array;
  wedges?: Uint32Array;
  /** Each vertex's planes, if the mesh has flat faces. */
  held?: Uint32Array;
}

export interface CostSurvey {
  keys: Uint32Array;
  /** How many of them have each value in their top `KEY_BIN_BITS`. */
  bins: Uint32Array;
  live: number;
}

export const KEY_BIN_BITS = 15;

export function surveyOf(keys: Uint32Array): CostSurvey {
  const bins = new Uint32Array(2 ** KEY_BIN_BITS);
  let live = 0;
  for (let i = 0; i < keys.length; i++) {
    bins[keys[i] >>> (32 - KEY_BIN_BITS)]++;
    live += +(keys[i] !== DEAD_KEY);
  }
  return { keys, bins, live };
}

/** What differs between the back ends. */
export interface Collapser {
  /** Costs what has changed, and returns in any order the key of every vertex that is left, and of some that are gone. */
  survey(): Promise<CostSurvey>;
  /** Collapses edges whose keys are at most `threshold`, and returns the triangles removed. In one round, each vertex proposes once. */
  collapse(threshold: number, rounds: number): Promise<number>;
  /** Each vertex's patch in the last cut. */
  readPatches(): Promise<Uint32Array>;
  /** Ends the collapsing. */
  read(): Promise<Collapsed>;
  release(): void;
}

/** Numbers that both back ends use; they are among the kernels' parameters. */
export const TUNING = {
  /** The weight of the plane that holds a border or seam in place, relative to a square on its edge. */
  lineWeight: 1,
  /** A vertex is a tip once its normals cancel by this fraction, and has no direction left at the second. */
  tipFold: 0.3,
  shapelessFold: 0.6,
  /** The cost of an edge's length, which orders collapses on flat areas and evens out triangles. */
  lengthCost: 1e-11,
  /** The least cosine of the angle by which a collapse may turn a triangle. */
  minTurnCosine: 0.25,
  /** The least cosine between a triangle and the surface that its corner stands for, unless it was lower already. */
  minFacing: 0.75,
  /** How far the surface's normals cancel before `facingRelief` begins. */
  reliefSpread: 0.1,
  minHeight: MIN_HEIGHT,
};
