// A PLY file has float64 coordinates even where they are steps of a survey's grid. As steps they take half the room.
import type { LoopFile } from '../../core/pool.ts';
import { sharedArray } from '../../parallel/shared-arrays.ts';
import type { Scaling } from '../attribute.ts';
import { MAX_COORDINATE } from '../build-mesh.ts';
import type { RecordLayout } from '../records.ts';
import { CACHED_POINTS } from './kernels.ts';
import type { Room } from './workspace.ts';

const SAVED_BYTES = 12;
/** Wider records gain too little. */
const MOST_STRIDE = 1024;

export interface SnappedLayout extends RecordLayout {
  /** Present if the file has float64 in place of these steps. It is set to 1 by a coordinate that is off the grid. */
  isOffGrid?: Uint8Array;
}

/** The layout with steps of `grid` for coordinates, if it begins with three float64. */
export function snappedLayout(layout: RecordLayout, grid: Scaling): SnappedLayout {
  const { stride, coordinates, fields } = layout;
  const isLeading = coordinates.offsets.every((offset, axis) => offset === 8 * axis);
  const reach = 2 ** 31 * Math.hypot(...grid.scale) + Math.hypot(...grid.offset);
  if (coordinates.type !== 'float64' || !isLeading || stride > MOST_STRIDE || 3 * reach > MAX_COORDINATE) return layout;
  return {
    stride: stride - SAVED_BYTES,
    coordinates: { ...coordinates, type: 'int32', scaling: grid, offsets: [0, 4, 8] },
    fields: fields.map((field) => ({ ...field, offsets: field.offsets.map((offset) => offset - SAVED_BYTES) })),
    isOffGrid: sharedArray(Uint8Array, 1),
  };
}

/** The file as if its records had the layout. Only whole records are read from it, and only into the room's heap. */
export function snappedFile(
  room: Room,
  { stride, coordinates, isOffGrid }: SnappedLayout,
  file?: LoopFile,
): LoopFile | undefined {
  const { scaling } = coordinates;
  if (!file || !isOffGrid || !scaling) return file;
  const wide = stride + SAVED_BYTES;
  const [records, grid] = [room.take(CACHED_POINTS * wide), room.doubles(6)];
  return {
    async read(offset, into) {
      grid.set([...scaling.scale, ...scaling.offset]);
      for (let at = 0; at < into.length; at += CACHED_POINTS * stride) {
        const count = Math.min(CACHED_POINTS, (into.length - at) / stride);
        await file.read(((offset + at) / stride) * wide, room.bytesAt(records, count * wide));
        if (!room.kernels.snapRecords(records, wide, count, grid.byteOffset, into.byteOffset + at)) isOffGrid[0] = 1;
      }
    },
  };
}
