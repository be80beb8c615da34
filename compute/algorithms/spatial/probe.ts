import { countBits } from '../../core/bits.ts';
import { isFloat } from '../../core/scalars.ts';
import { getBlob, type StoreReader } from '../../core/store.ts';
import { type Attribute, columnValues, readColumn } from '../../geometry/attribute.ts';
import { type CurveData, loadCurves } from '../../geometry/curves.ts';
import { closest, distanceToTriangle } from '../../geometry/distance/closest-point.ts';
import { gridToWorld, worldToGrid } from '../../geometry/grid-frame.ts';
import type { DataOfKind, LayerData, LayerKind } from '../../geometry/layer.ts';
import { loadMeshShape, type MeshData } from '../../geometry/mesh.ts';
import {
  cellOfPoint,
  heightBandOf,
  pointOfCell,
  type RasterData,
  TILE_CELLS,
  TILE_SIDE,
  tileCounts,
} from '../../geometry/raster/raster.ts';
import { slotOfTile } from '../../geometry/raster/read-cells.ts';
import type { Report } from '../../geometry/report.ts';
import { add, length, subtract, type Vec3, vec3, vectorAt } from '../../geometry/vector.ts';
import { BRICK_SIDE, brickCounts, loadSlab, type VoxelData } from '../../geometry/voxel-grid.ts';
import { brickStarts, countInBrick, slabCounts } from '../../geometry/voxel-slab.ts';
import { closestInCloud, closestVertex } from './closest-vertex.ts';

/** A place that was picked on the screen may miss its voxel by this many. */
const VOXEL_REACH = 3;

/** One point, face, voxel, cell, node or camera. */
export interface Probed {
  position: Vec3;
  /** Which one it is. */
  identity: Report;
  /** The components of each attribute, by its name. */
  values: Record<string, number[]>;
}

type Prober<Data> = (store: StoreReader, data: Data, at: Vec3) => Promise<Probed | undefined>;

const PROBERS: { [Kind in LayerKind]: Prober<DataOfKind<Kind>> } = {
  mesh: probeMesh,
  async cloud(store, cloud, at) {
    const found = await closestInCloud(store, cloud, at);
    if (!found) return undefined;
    const inFile = new Uint32Array(1);
    await store.read(cloud.sourceIndices.blob, 4 * found.index, inFile);
    return {
      position: found.point,
      identity: { point: inFile[0] },
      values: await valuesOf(store, cloud.attributes, found.index),
    };
  },
  voxels: probeGrid,
  async cameras(_, { cameras }, at) {
    const { point, index } = closestVertex(
      cameras.flatMap(({ centre }) => centre),
      at,
    );
    return cameras[index] && { position: point, identity: { camera: cameras[index].name }, values: {} };
  },
  curves: probeCurves,
  raster: probeRaster,
};

/** All that a layer holds at a place. It scans a mesh or curves once, and reads only near the place in any other kind. */
export function probe(store: StoreReader, data: LayerData, at: Vec3): Promise<Probed | undefined> {
  return (PROBERS[data.kind] as Prober<LayerData>)(store, data, at);
}

async function valuesOf(store: StoreReader, attributes: Attribute[], index: number): Promise<Probed['values']> {
  const columns = await Promise.all(attributes.map((attribute) => readColumn(store, attribute, index, 1)));
  return Object.fromEntries(columns.map((column) => [column.name, [...columnValues(column)]]));
}

/** Fractional values are interpolated across the face. Whole numbers, which may be labels, are the nearest corner's. */
async function probeMesh(store: StoreReader, data: MeshData, at: Vec3): Promise<Probed | undefined> {
  const mesh = await loadMeshShape(store, data);
  const local = subtract(at, mesh.origin);
  let [face, least] = [-1, Infinity];
  for (let triangle = 0; triangle < data.triangleCount; triangle++) {
    const distance = distanceToTriangle(mesh, triangle, local[0], local[1], local[2]);
    if (distance < least) [face, least] = [triangle, distance];
  }
  if (face < 0) return undefined;
  const vertices = vectorAt(mesh.indices, face);
  const corners = vertices.map((vertex) => vectorAt(mesh.positions, vertex));
  distanceToTriangle(mesh, face, ...local);
  const weights = [1 - closest.s - closest.t, closest.s, closest.t];
  const blend = (valueAt: (corner: number) => number): number =>
    weights.reduce((sum, weight, corner) => sum + weight * valueAt(corner), 0);
  const nearest = weights.indexOf(Math.max(...weights));
  const atCorners = await Promise.all(vertices.map((vertex) => valuesOf(store, data.attributes, vertex)));
  const values = data.attributes.map(({ name, type }) => [
    name,
    atCorners[nearest][name].map((own, part) =>
      isFloat(type) ? blend((corner) => atCorners[corner][name][part]) : own,
    ),
  ]);
  const materialOf = data.triangleMaterials && (await getBlob(store, data.triangleMaterials, Uint16Array));
  const material = data.materials?.[materialOf?.[face] ?? 0]?.name;
  let before = 0;
  const part = data.parts?.find(({ triangleCount }) => {
    before += triangleCount;
    return face < before;
  })?.name;
  return {
    position: add(
      mesh.origin,
      vec3((axis) => blend((corner) => corners[corner][axis])),
    ),
    identity: { triangle: face, vertex: vertices[nearest], ...(part && { part }), ...(material && { material }) },
    values: Object.fromEntries(values),
  };
}

async function probeGrid(store: StoreReader, grid: VoxelData, at: Vec3): Promise<Probed | undefined> {
  const place = worldToGrid(grid, at);
  const side = 2 * VOXEL_REACH + 1;
  const centreOf = (voxel: Vec3): Vec3 => add(voxel, [0.5, 0.5, 0.5]);
  const gapTo = (voxel: Vec3): number => length(subtract(centreOf(voxel), place));
  const near = Array.from({ length: side ** 3 }, (_, index) =>
    vec3((axis) => Math.floor(place[axis]) + (Math.floor(index / side ** axis) % side) - VOXEL_REACH),
  )
    .filter((voxel) => voxel.every((index, axis) => index >= 0 && index < grid.dims[axis]))
    .sort((a, b) => gapTo(a) - gapTo(b));
  const slabs: Awaited<ReturnType<typeof loadSlab>>[] = [];
  for (const voxel of near) {
    const [brickX, brickY, slab] = voxel.map((index) => Math.floor(index / BRICK_SIDE));
    const [x, y, z] = voxel.map((index) => index % BRICK_SIDE);
    slabs[slab] ??= await loadSlab(store, grid, slab);
    const brick = brickY + brickX * brickCounts(grid.dims)[1];
    const [words, row] = [slabs[slab](brick), y + BRICK_SIDE * z];
    if (!words || ((words[row] >>> x) & 1) === 0) continue;
    const earlier = [
      ...(await slabCounts(store, grid)).slice(0, slab),
      brickStarts(grid.dims, slabs[slab])[brick],
      countInBrick(words.slice().fill(0, row)),
      countBits(words[row] & ~(-1 << x)),
    ];
    const values = await valuesOf(
      store,
      grid.attributes ?? [],
      earlier.reduce((sum, count) => sum + count),
    );
    return { position: gridToWorld(grid, centreOf(voxel)), identity: { voxel }, values };
  }
  return undefined;
}

async function probeCurves(store: StoreReader, data: CurveData, at: Vec3): Promise<Probed | undefined> {
  if (data.nodeCount === 0) return undefined;
  const { origin, positions } = await loadCurves(store, data);
  const { point, index } = closestVertex(positions, subtract(at, origin));
  return {
    position: add(origin, point),
    identity: { node: index },
    values: await valuesOf(store, data.attributes, index),
  };
}

async function probeRaster(store: StoreReader, raster: RasterData, at: Vec3): Promise<Probed | undefined> {
  const cell = cellOfPoint(raster, at)
    .slice(0, 2)
    .map((index, axis) => Math.max(0, Math.min(raster.dims[axis] - 1, Math.floor(index))));
  const [column, row] = cell;
  const slot = slotOfTile(raster, Math.floor(row / TILE_SIDE) * tileCounts(raster)[0] + Math.floor(column / TILE_SIDE));
  if (slot < 0) return undefined;
  const values = await valuesOf(
    store,
    raster.attributes,
    slot * TILE_CELLS + (row % TILE_SIDE) * TILE_SIDE + (column % TILE_SIDE),
  );
  const height = values[heightBandOf(raster)?.name ?? '']?.find(Number.isFinite) ?? raster.level;
  return { position: pointOfCell(raster, column + 0.5, row + 0.5, height), identity: { cell }, values };
}
