// What every kind of data can do. The display, the project's schema, the library and the viewport each have such a table.

import type { Job } from '../core/job.ts';
import { type Bounds, boundsOfPoints } from './bounds.ts';
import { curveReport } from './curves.ts';
import { type Extent, extentOfCloud, extentOfMesh } from './extent.ts';
import type { DataOfKind, LayerData, LayerKind } from './layer.ts';
import { texturesOf } from './material.ts';
import { loadMeshShape } from './mesh.ts';
import { moveCloud } from './motion/move-cloud.ts';
import { moveCameras, moveCurves, moveGrid, moveMesh } from './motion/moves.ts';
import type { Similarity } from './motion/similarity.ts';
import { stretchCloud, stretching, type Warp, warpCloud, warpCurves, warpMesh } from './motion/warps.ts';
import { moveRaster, rasterReport, stretchRaster } from './raster/raster.ts';
import type { Report } from './report.ts';
import { sparseReport } from './sparse-model.ts';
import { type VoxelMaterial, voxelReport } from './voxel-grid.ts';

export interface Kind<Data extends LayerData> {
  /** With its article. */
  name: string;
  bounds(data: Data): Bounds | null;
  size(data: Data): [count: number, noun: string];
  /** What `info` reports besides bounds and attributes. */
  report(data: Data): Report;
  /** Roughly the bytes that a tool takes for it, fitted to measured peaks. A `divisible` part is split to fit the budget. */
  memory?(data: Data, bytesPerTriangle?: number): { whole?: number; divisible?: number };
  labels?(data: Data): VoxelMaterial[] | undefined;
  /** Absent where the bounds will do. */
  extent?(job: Job, data: Data): Promise<Extent>;
  move(job: Job, data: Data, motion: Similarity): Promise<Data>;
  /** Absent for a kind that has to stay rigid. */
  warp?(job: Job, data: Data, warp: Warp): Promise<Data>;
  /** Multiplies every z. Absent for a kind that has to stay rigid. */
  stretch?(job: Job, data: Data, factor: number): Promise<Data>;
}

const bounds = (data: { bounds: Bounds | null }): Bounds | null => data.bounds;

export const KINDS: { [Name in LayerKind]: Kind<DataOfKind<Name>> } = {
  mesh: {
    name: 'a mesh',
    bounds,
    size: ({ triangleCount }) => [triangleCount, 'triangle'],
    report: ({ triangleCount, vertexCount, materials }) => ({
      triangles: triangleCount,
      vertices: vertexCount,
      materials: materials?.length ?? 0,
      textures: texturesOf(materials).length,
    }),
    memory: ({ triangleCount }, bytesPerTriangle = 80) => ({ whole: bytesPerTriangle * triangleCount }),
    extent: async (job, mesh) => extentOfMesh(await loadMeshShape(job.store, mesh)),
    move: moveMesh,
    warp: warpMesh,
    stretch: (job, mesh, factor) => warpMesh(job, mesh, stretching(factor)),
  },
  cloud: {
    name: 'a point cloud',
    bounds,
    size: ({ pointCount }) => [pointCount, 'point'],
    report: ({ pointCount, chunks }) => ({ points: pointCount, chunks: chunks.length }),
    memory: ({ pointCount }) => ({ divisible: 60 * pointCount }),
    extent: extentOfCloud,
    move: moveCloud,
    warp: warpCloud,
    stretch: stretchCloud,
  },
  voxels: {
    name: 'a voxel grid',
    bounds,
    size: ({ voxelCount }) => [voxelCount, 'voxel'],
    report: voxelReport,
    labels: ({ materials }) => materials,
    memory: ({ dims }) => ({ divisible: dims[0] * dims[1] * dims[2] }),
    move: moveGrid,
  },
  cameras: {
    name: 'a camera set',
    bounds: ({ cameras }) => boundsOfPoints(cameras.flatMap(({ centre }) => centre)),
    size: ({ cameras }) => [cameras.length, 'camera'],
    report: (set) => ({ cameras: set.cameras.length, lenses: set.lenses.length, ...sparseReport(set.sparseModels) }),
    move: moveCameras,
  },
  curves: {
    name: 'a curve graph',
    bounds,
    size: ({ nodeCount }) => [nodeCount, 'node'],
    report: curveReport,
    move: moveCurves,
    warp: warpCurves,
    stretch: (job, curves, factor) => warpCurves(job, curves, stretching(factor)),
  },
  raster: {
    name: 'a raster',
    bounds,
    size: ({ cellCount }) => [cellCount, 'cell'],
    report: rasterReport,
    memory: ({ cellCount }) => ({ divisible: 8 * cellCount }),
    move: async (_, raster, motion) => moveRaster(raster, motion),
    stretch: async (_, raster, factor) => stretchRaster(raster, factor),
  },
};

export function kindOf({ kind }: LayerData): Kind<LayerData> {
  return KINDS[kind];
}
