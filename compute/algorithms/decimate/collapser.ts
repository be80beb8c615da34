import type { WorkMesh } from './work-mesh.ts';

/** A vertex's key is the float32 bits of its cheapest collapse's cost, or a mark that is above any of those. */
export const MAX_COST_KEY = 0x7fffffff;
/** Only the key of a vertex that is gone is above this. */
export const MAX_LIVE_KEY = 0xfffffffe;

/** What holds for every edit, and not only for collapses. */
export interface EditRules {
  locksBorders: boolean;
  /** Infinity for no limit. */
  maxEdge: number;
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

export interface CostSurvey {
  /** How many are left. */
  triangles: number;
  /** In the heap, in any order: the key of every vertex that is left, and of some that are gone. */
  keys: Uint32Array;
}

/** What differs between the back ends. */
export interface Collapser {
  /** Costs what has changed, unless no more than `target` triangles are left. */
  survey(target: number): Promise<CostSurvey>;
  /** Collapses edges whose keys are at most `threshold`. In one round, each vertex proposes once. */
  collapse(threshold: number, rounds: number): Promise<void>;
  /** Each vertex's patch in the last cut. */
  readPatches(): Promise<Uint32Array>;
  /** Ends the collapsing, and gives what is left, in the heap and in the mesh's own numbering. */
  finish(): Promise<WorkMesh>;
}

/** Numbers that both back ends use; they are among the kernels' parameters. */
export const TUNING = {
  /** The weight of the plane that holds a border or seam in place, relative to a square on its edge. */
  lineWeight: 1,
  /** A vertex is a tip once its normals cancel by this fraction, and has no direction left at the second. */
  tipFold: 0.3,
  shapelessFold: 0.6,
  /** Nor has a tip whose edges keep to one direction by this mean cosine. */
  pointedCosine: 0.7,
  /** The cost of an edge's length, which orders collapses on flat areas and evens out triangles. */
  lengthCost: 1e-11,
  /** The least cosine of the angle by which a collapse may turn a triangle. */
  minTurnCosine: 0.25,
  /** The least cosine between a triangle and the surface that its corner stands for, unless it was lower already. */
  minFacing: 0.75,
  /** How far the surface's normals cancel before `facingRelief` begins. */
  reliefSpread: 0.1,
  /** The least height of a new triangle, as a fraction of its longest edge. */
  minHeight: 0.002,
};
