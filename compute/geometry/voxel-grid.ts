import { type BlobRef, getBlob, type StoreReader } from '../core/store.ts';
import { type Attribute, COLOR, type ColumnFormat, scaledRange } from './attribute.ts';
import type { Bounds } from './bounds.ts';
import type { GridFrame } from './grid-frame.ts';
import type { Report } from './report.ts';
import { type Vec3, vec3 } from './vector.ts';

export type { GridFrame };

/** Up to here, float32 places a point to 1/4096 of a voxel. */
export const MAX_GRID_SIDE = 4096;

/** A brick is 32 voxels a side. Word `y + 32 z` is a row, and its bit `x` a voxel. */
export const BRICK_SIDE = 32;
export const BRICK_WORDS = BRICK_SIDE * BRICK_SIDE;

/** Entries of a slab's table. Any other entry `e` is the slab's stored brick `e - FIRST_STORED_BRICK`. */
export const EMPTY_BRICK = 0;
export const FULL_BRICK = 1;
export const FIRST_STORED_BRICK = 2;

/** The attribute that holds each voxel's label: uint8 or uint16, and never zero. */
export const MATERIAL = 'material';

/** The attribute that holds a scalar volume's grey values, as its file stores them. */
export const INTENSITY = 'intensity';
export const MAX_LABEL = 65_535;
export const VOXEL_COLOR: ColumnFormat = { name: COLOR, type: 'uint8', components: 3 };
/** A grid may have many thousands. */
const MAX_LISTED_LABELS = 256;

export interface VoxelMaterial {
  label: number;
  name: string;
  /** sRGB, 0 to 255. */
  color?: Vec3;
  /** For a label that stands for the voxels that several segments share: the labels of those. */
  overlapOf?: number[];
  /** Where a Slicer segmentation kept it, with its ID and terminology. */
  segment?: { layer: number; value: number; id?: string; tags?: string };
}

/**
 * A mask; labels, in the attribute `material`; or a scalar volume such as a CT scan, in `intensity`. A scalar volume is
 * read with every voxel set, zeros and NaN included.
 */
export interface VoxelData extends GridFrame {
  kind: 'voxels';
  voxelCount: number;
  /** Of the set voxels; null if there is none. */
  bounds: Bounds | null;
  /**
   * One for each layer of bricks along z. It holds a uint32 table with an entry for each brick,
   * at `brickY + brickX * bricksAlongY`, and then the bricks that are neither empty nor full, in that order.
   */
  slabs: BlobRef[];
  /** The set voxels of each slab. Where it is absent, `slabCounts` counts them. */
  slabVoxels?: number[];
  /** Each has one element for each set voxel, in the order of slab, brick, row and bit, all from low to high. */
  attributes?: Attribute[];
  /** The labels in the `material` attribute that have a name. */
  materials?: VoxelMaterial[];
  /** What a mask's file holds for a set voxel, where that is not 1. */
  maskValue?: number;
  /** Its file holds NaN for an empty voxel, and not 0. */
  isEmptyNaN?: boolean;
  /** A scan whose empty voxels are zeros, and were not cut away. Projects of format 1 have these. */
  isEmptyZero?: boolean;
}

export function voxelReport({ voxelCount, dims, origin, voxelSize, axes, materials, attributes }: VoxelData): Report {
  const grey = attributes?.find(({ name }) => name === INTENSITY);
  const isCubic = voxelSize.every((size) => size === voxelSize[0]);
  return {
    voxels: voxelCount,
    dims,
    origin,
    voxelSize: isCubic ? voxelSize[0] : voxelSize,
    ...(axes && { axes: axes.flat() }),
    ...(grey && { greyValues: scaledRange(grey) }),
    ...(materials && { labels: materials.slice(0, MAX_LISTED_LABELS).map(({ label, name }) => `${label}: ${name}`) }),
  };
}

export function brickCounts(dims: Vec3): Vec3 {
  return vec3((axis) => Math.ceil(dims[axis] / BRICK_SIDE));
}

export function bricksPerSlab(dims: Vec3): number {
  const [alongX, alongY] = brickCounts(dims);
  return alongX * alongY;
}

/** A lookup that gives this very array spares `GridWriter` the counting. */
export const FULL_BRICK_WORDS = new Uint32Array(BRICK_WORDS).fill(0xffffffff);

/** The words of one brick of a slab, or undefined if it is empty. They must not be changed. */
export type BrickLookup = (brick: number) => Uint32Array | undefined;

export function lookUpBrick(
  entry: number,
  stored: Uint32Array,
  firstEntry = FIRST_STORED_BRICK,
): Uint32Array | undefined {
  if (entry === EMPTY_BRICK) return undefined;
  if (entry === FULL_BRICK) return FULL_BRICK_WORDS;
  const at = (entry - firstEntry) * BRICK_WORDS;
  return stored.subarray(at, at + BRICK_WORDS);
}

export async function loadSlab(store: StoreReader, grid: VoxelData, slab: number): Promise<BrickLookup> {
  const words = await getBlob(store, grid.slabs[slab], Uint32Array);
  const stored = words.subarray(bricksPerSlab(grid.dims));
  return (brick) => lookUpBrick(words[brick], stored);
}
