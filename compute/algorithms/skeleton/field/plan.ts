import type { VolumeArrays } from '../solid/volume.ts';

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
export interface FieldPlan extends Omit<FieldSettings, 'tolerance'> {
  volume: VolumeArrays;
  /** The octree, or the bare charges for the direct sum. */
  charges: Float32Array;
  /** `tolerance` times the push of a flat wall at distance 1. */
  allowedError: number;
  /** Receives a `PotentialField`'s forces. */
  forces: Float32Array;
}
