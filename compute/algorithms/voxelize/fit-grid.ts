import type { Job } from '../../core/job.ts';
import { getBlob, putBlob } from '../../core/store.ts';
import { counted } from '../../core/wording.ts';
import { type Bounds, sizeOf } from '../../geometry/bounds.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { areaVector, type Surface } from '../../geometry/distance/closest-point.ts';
import { type Extent, extentOfBounds, extentOfMesh } from '../../geometry/extent.ts';
import { measureExtent } from '../../geometry/layer.ts';
import { loadMeshShape, type Mesh, type MeshData } from '../../geometry/mesh.ts';
import { subtract, vec3 } from '../../geometry/vector.ts';
import { type GridFrame, MAX_GRID_SIDE } from '../../geometry/voxel-grid.ts';
import { DEFAULT_RESOLUTION, frameAround, type GridSize } from './grid-space.ts';

/** At a given resolution, strays may make the voxels this many times as large before they are left out. */
const MOST_COARSENING = 4;
/** Without one, they may make the grid this large. */
const MOST_VOXELS = 2 ** 27;
const SAMPLE_TRIANGLES = 4096;

/** What a grid is to hold. */
export interface Fit {
  frame: GridFrame;
  /** The model's own, or those of its main body where strays are left out. */
  bounds: Bounds;
  extent: Extent;
}

/** The grid for a mesh, and the mesh without the strays that the grid leaves out. */
export async function fitMeshGrid(
  job: Job,
  data: MeshData,
  size: GridSize,
): Promise<Fit & { data: MeshData; mesh: Mesh }> {
  const mesh = await loadMeshShape(job.store, data);
  const isGiven = size.resolution !== undefined || size.voxelSize !== undefined;
  const extent = isGiven && fillsBounds(mesh, data.bounds) ? extentOfBounds(data.bounds) : extentOfMesh(mesh);
  const fit = fitGrid(job, data.bounds, extent, size, 'triangle');
  if (fit.bounds !== extent.bounds || extent.strays === 0) return { ...fit, data, mesh };
  const body = await withinBounds(job, data, mesh, fit.bounds);
  return { ...fit, data: body, mesh: await loadMeshShape(job.store, body) };
}

export async function fitCloudGrid(job: Job, cloud: CloudData, whole: Bounds, size: GridSize): Promise<GridFrame> {
  const holdsAll = size.voxelSize !== undefined && sideAt(whole, size.voxelSize) <= MAX_GRID_SIDE;
  return fitGrid(job, whole, holdsAll ? extentOfBounds(whole) : await measureExtent(job, cloud), size, 'point').frame;
}

/** With no size, the voxels go by the main body's own longest side, which neither a turn nor a stray changes. */
function fitGrid(job: Job, whole: Bounds, extent: Extent, { resolution, voxelSize }: GridSize, noun: string): Fit {
  const isDefault = resolution === undefined && voxelSize === undefined;
  const longest = Math.max(...sizeOf(whole));
  const side = extent.longestSide / DEFAULT_RESOLUTION;
  const size =
    isDefault && side > 0 ? { voxelSize: side } : { resolution: resolution ?? DEFAULT_RESOLUTION, voxelSize };
  const fitTo = (bounds: Bounds): Fit => ({ frame: frameAround(bounds, size), bounds, extent });
  if (extent.strays === 0 || side === 0) return fitTo(whole);

  if (isDefault) {
    // Whole voxels are added, so that the body gets the same ones as without the strays.
    const { min } = extent.bounds;
    const held = { ...whole, min: vec3((axis) => min[axis] - side * Math.ceil((min[axis] - whole.min[axis]) / side)) };
    const voxels = sizeOf(held).reduce((product, length) => product * (1 + length / side), 1);
    if (voxels <= MOST_VOXELS && sideAt(held, side) <= MAX_GRID_SIDE) return fitTo(held);
  } else if (
    voxelSize === undefined
      ? longest <= MOST_COARSENING * Math.max(...sizeOf(extent.bounds))
      : sideAt(whole, voxelSize) <= MAX_GRID_SIDE
  )
    return fitTo(whole);
  const fit = fitTo(extent.bounds);
  job.warn(`left out ${counted(extent.strays, `stray ${noun}`)}, too far from the rest for one grid to hold`);
  return fit;
}

function sideAt(bounds: Bounds, voxelSize: number | number[]): number {
  const sizes = [voxelSize].flat();
  return Math.max(...sizeOf(bounds).map((length, axis) => length / (sizes[axis] ?? sizes[0])));
}

/** A quick look that spares most meshes the search for strays: much of the area lies towards each end of the bounds. */
function fillsBounds(mesh: Mesh, bounds: Bounds): boolean {
  const sizes = sizeOf(bounds);
  const axis = sizes.indexOf(Math.max(...sizes));
  const count = mesh.indices.length / 3;
  const normal = new Float64Array(3);
  let [low, high, all] = [0, 0, 0];
  for (let triangle = 0; triangle < count; triangle += Math.ceil(count / SAMPLE_TRIANGLES)) {
    const area = areaVector(mesh, triangle, normal);
    const place = mesh.origin[axis] - bounds.min[axis] + mesh.positions[3 * mesh.indices[3 * triangle] + axis];
    if (place < sizes[axis] / 4) low += area;
    if (place > (3 * sizes[axis]) / 4) high += area;
    all += area;
  }
  return Math.min(low, high) > 0.05 * all;
}

async function withinBounds(
  job: Job,
  data: MeshData,
  { positions, indices }: Surface,
  bounds: Bounds,
): Promise<MeshData> {
  const slack = 1e-5 * Math.max(...sizeOf(bounds));
  const [min, max] = [subtract(bounds.min, data.origin), subtract(bounds.max, data.origin)];
  const isOutside = new Uint8Array(positions.length / 3);
  for (let at = 0; at < positions.length; at++)
    if (positions[at] < min[at % 3] - slack || positions[at] > max[at % 3] + slack) isOutside[(at / 3) | 0] = 1;
  const isKept = (triangle: number): boolean =>
    !(isOutside[indices[3 * triangle]] | isOutside[indices[3 * triangle + 1]] | isOutside[indices[3 * triangle + 2]]);
  const kept = indices.filter((_, at) => isKept((at / 3) | 0));
  const body = { ...data, bounds, triangleCount: kept.length / 3, indices: await putBlob(job.store, kept) };
  if (!data.triangleMaterials) return body;
  const materials = await getBlob(job.store, data.triangleMaterials, Uint16Array);
  return {
    ...body,
    triangleMaterials: await putBlob(
      job.store,
      materials.filter((_, triangle) => isKept(triangle)),
    ),
  };
}
