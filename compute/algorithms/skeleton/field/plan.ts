import type { SolidVoxels } from '../solid/volume.ts';

export const SUMMING = 'Summing the field';

export interface FieldSettings {
  /** A charge pushes with one over this power of its distance. */
  strength: number;
  /** In voxels. Charges farther than this do not push. */
  limit: number;
  /** Whether only the charges that a voxel can see push it. */
  visibility: boolean;
  /** `direct` sums every charge at every voxel. */
  method: 'octree' | 'direct';
  /** The most that one group's error may be, as a fraction of the push of a flat wall as near as the nearest. */
  tolerance: number;
}

/** All that a back end needs to sum the field. */
export interface FieldPlan extends FieldSettings {
  volume: SolidVoxels;
  /** The octree, or the bare charges for the direct sum. */
  charges: Float32Array;
  /** By cell: the depth rounded down, for stepping along lines of sight. */
  clearance: Uint8Array;
  /** `tolerance` times the push of a flat wall at distance 1. */
  allowedError: number;
  /** The most voxels whose sums are held at once. */
  batchVoxels: number;
}

/**
 * Receives four floats for each voxel from `firstSlot` on: the force, and the sum of its parts' sizes. Distances
 * are in units of a nearby depth, so that high powers of them stay in float32's range; the ratio does not mind.
 */
export type SumReceiver = (firstSlot: number, sums: Float32Array) => void;
export type FieldSummer = (
  plan: FieldPlan,
  receive: SumReceiver,
  advance: (fraction: number) => Promise<void>,
) => Promise<void>;
