// The part of a level's surface that lies in some slabs. It is written straight to its place in the mesh's blobs.
import type { Job } from '../../core/job.ts';
import type { Bounds } from '../../geometry/bounds.ts';
import { enclosedVolume } from '../../geometry/enclosed-volume.ts';
import type { Vec3 } from '../../geometry/vector.ts';
import { BRICK_SIDE, type VoxelData } from '../../geometry/voxel-grid.ts';
import { BitGrid } from '../morphology/bit-grid.ts';
import { type ScanSlabs, StoredScan } from '../segmentation/stored-scan.ts';
import { LayerMesher } from './cubes.loop.ts';
import { placeAtLevel } from './place-at-level.ts';
import { placeInWorld } from './place-in-world.ts';

export interface PieceRequest extends ScanSlabs {
  level: number;
  /** The voxels within the surface. */
  solid: VoxelData;
  /** The first vertex and the first triangle of each layer of the whole surface, and last their counts. */
  vertices: number[];
  triangles: number[];
  origin: Vec3;
  blobs: { positions: string; indices: string };
}

export interface LevelPiece {
  bounds: Bounds;
  /** Of the cones from the origin to its triangles. */
  volume: number;
}

export async function meshLevelPiece(job: Job, request: PieceRequest): Promise<LevelPiece> {
  const { grid, solid, vertices, triangles, endSlab, blobs } = request;
  const [first, end] = [BRICK_SIDE * request.firstSlab, Math.min(BRICK_SIDE * endSlab, grid.dims[2] + 1)];
  // The lowest triangles use the vertices of the layer below, so those are made here too.
  const firstSlab = Math.max(0, request.firstSlab - 1);
  const firstVertex = vertices[Math.max(0, first - 1)];
  const [vertexCount, triangleCount] = [vertices[end] - firstVertex, triangles[end] - triangles[first]];
  const withOrigin = new Float32Array(3 * (vertexCount + 1));
  const [anchors, indices] = [withOrigin.subarray(0, 3 * vertexCount), new Uint32Array(3 * triangleCount)];
  new LayerMesher(await BitGrid.load(job, solid, firstSlab, endSlab), {
    vertices: Float64Array.from(vertices, (vertex) => vertex - firstVertex),
    triangles: Float64Array.from(triangles, (triangle) => triangle - triangles[first]),
    anchors,
    indices,
    cases: new Uint8Array(triangleCount),
  }).mesh(first, end);
  await placeAtLevel(await StoredScan.open(job, { ...request, firstSlab }), request.level, anchors);
  const { bounds } = placeInWorld(grid, anchors, request.origin);
  const volume = enclosedVolume({ positions: withOrigin, indices }, vertexCount);
  addTo(indices, firstVertex);
  await job.store.write(blobs.positions, 12 * vertices[first], anchors.subarray(3 * (vertices[first] - firstVertex)));
  await job.store.write(blobs.indices, 12 * triangles[first], indices);
  return { bounds, volume };
}

function addTo(indices: Uint32Array, step: number): void {
  for (let at = 0; at < indices.length; at++) indices[at] += step;
}
