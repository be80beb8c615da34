/**
 * A patch is a flat convex piece of surface, as float32 words about its chunk's origin; `Patch` in surface.wgsl.
 * One with a zero normal stands for a lone point, which lies at its centre.
 */
export const PATCH = { normal: 0, offset: 3, centre: 4, thickness: 7, corners: 8 } as const;
/** Anticlockwise about the normal. The last repeats where there are fewer. */
export const PATCH_CORNERS = 8;
export const PATCH_WORDS = PATCH.corners + 3 * PATCH_CORNERS;

/** Patches are culled in runs of this many. */
export const GROUP_PATCHES = 64;
/** A run's min x, y, z and max x, y, z, then the greatest width of one patch. */
export const GROUP_WORDS = 7;

export interface ChunkPatches {
  /** The last is all zeros and is not drawn. It stands for the points that lie on creases. */
  patches: Float32Array;
  /** The patch of each of the chunk's points. */
  patchOf: Uint16Array;
}

/** The last of a chunk's patches is in no group. */
export function groupCountOf(patchCount: number): number {
  return Math.ceil((patchCount - 1) / GROUP_PATCHES);
}

export function groupsOf(patches: Float32Array): Float32Array {
  const count = patches.length / PATCH_WORDS - 1;
  const groups = new Float32Array(GROUP_WORDS * groupCountOf(count + 1));
  for (let patch = 0; patch < count; patch++) {
    const group = GROUP_WORDS * Math.floor(patch / GROUP_PATCHES);
    if (patch % GROUP_PATCHES === 0) groups.fill(Infinity, group, group + 3).fill(-Infinity, group + 3, group + 6);
    let widthSquared = 0;
    for (let axis = 0; axis < 3; axis++) {
      let least = Infinity;
      let most = -Infinity;
      for (let at = PATCH_WORDS * patch + PATCH.corners + axis; at < PATCH_WORDS * (patch + 1); at += 3) {
        if (patches[at] < least) least = patches[at];
        if (patches[at] > most) most = patches[at];
      }
      groups[group + axis] = Math.min(groups[group + axis], least);
      groups[group + 3 + axis] = Math.max(groups[group + 3 + axis], most);
      widthSquared += (most - least) ** 2;
    }
    groups[group + 6] = Math.max(groups[group + 6], Math.sqrt(widthSquared));
  }
  return groups;
}
