import type { BlobRef } from '../../core/store.ts';
import type { FileTask } from '../../formats/io/file-task.ts';

/** Gives float64 x, y, z and a quaternion's w, x, y, z for each pose. */
export const READ_POSES: FileTask<null, BlobRef> = {
  name: 'read-poses',
  load: async () => (await import('../../algorithms/sweep/read-poses.ts')).readPoses,
};
