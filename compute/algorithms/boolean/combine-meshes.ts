import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { NORMAL } from '../../geometry/attribute.ts';
import { joinMeshes } from '../../geometry/join-meshes.ts';
import { loadMesh, type MeshData } from '../../geometry/mesh.ts';
import { subtract, type Vec3 } from '../../geometry/vector.ts';
import type { VoxelData } from '../../geometry/voxel-grid.ts';
import type { ComputeContext, Computed } from '../context.ts';
import { surfaceOf } from '../isosurface/mask-surface.ts';
import type { Operation } from '../morphology/combine-bricks.ts';
import { solidOf } from '../solids/solid-of.ts';
import { combine } from './combine.ts';
import { type BodiesAndSheets, changeReport, loadMeshSolid, storePieces } from './exact-solids.ts';
import type { FaceSource } from './mesh-of-solid.ts';
import { faceSourceOf } from './mesh-of-solid.ts';
import { NEW_FACE, stitched } from './solid.ts';
import type { MeshBodies } from './solid-of-mesh.ts';
import { trimSheets } from './trim-sheets.ts';

export const MISSES: Record<Operation, string> = {
  subtract: 'the solids do not overlap',
  intersect: 'the other solid holds all of the first',
  union: 'the other solid has nothing outside the first',
};

/**
 * Cuts only the triangles where the two surfaces cross. A grid takes part as its surface. The boolean is Manifold's, on
 * a band round the crossing; the rest is copied, in linear time.
 */
export async function combineMeshes(
  context: ComputeContext,
  inputs: (MeshData | VoxelData)[],
  operation: Operation,
  miss = MISSES[operation],
): Promise<Computed<MeshData>> {
  const { job, clock } = context;
  const first = await asMesh(context, inputs[0]);
  const one = await loadMeshSolid(context, first);
  const load = (data: MeshData): Promise<MeshBodies> =>
    loadMeshSolid(context, data, subtract(data.origin, first.origin), one.mesh.indices.length / 3);
  let second = await asMesh(context, inputs[1]);
  let other = await load(second);
  if (other.bodies.faces.length === 0 && operation !== 'union') {
    // Only voxels can say what lies between an open surface and the cap across it.
    second = await surfaceOf(context, await solidOf(context, second));
    other = await load(second);
  }
  // What a cutter leaves is the first solid's inside, and looks like it.
  if (operation === 'subtract') other.bodies.faces.fill(NEW_FACE);

  const result = await clock.time('combine', () => combinePieces(job, one, other, operation));
  const source =
    operation === 'subtract' ? faceSourceOf(one.mesh) : await sourceOfBoth(job, [first, second], [one, other]);
  return {
    data: await storePieces(context, result, source, first.origin),
    report: changeReport(context, one, result, operation === 'union' ? 'added' : 'removed', miss),
  };
}

async function asMesh(context: ComputeContext, data: MeshData | VoxelData): Promise<MeshData> {
  if (data.kind === 'mesh') return data;
  if (data.voxelCount === 0) throw new InputError('the solid has no voxels');
  return surfaceOf(context, data);
}

async function combinePieces(
  job: Job,
  one: BodiesAndSheets,
  other: BodiesAndSheets,
  operation: Operation,
): Promise<BodiesAndSheets> {
  const sheets = [await trimSheets(job, one.sheets, other.bodies, operation === 'intersect' ? 'inside' : 'outside')];
  if (operation === 'union') sheets.push(await trimSheets(job, other.sheets, one.bodies, 'outside'));
  return { bodies: await combine(job, one.bodies, other.bodies, operation), sheets: stitched(sheets) };
}

/** Both meshes' triangles, with attributes and materials joined as Merge joins them. */
async function sourceOfBoth(job: Job, [first, second]: MeshData[], solids: MeshBodies[]): Promise<FaceSource> {
  const hasNormals = ({ attributes }: MeshData): boolean => attributes.some(({ name }) => name === NORMAL);
  // Normals made up for the first mesh would change how it is shaded.
  const attributes = second.attributes.filter(({ name }) => name !== NORMAL || hasNormals(first));
  const { columns, materials } = await loadMesh(job.store, await joinMeshes(job, [first, { ...second, attributes }]));
  const [one, other] = solids.map(({ mesh }) => mesh);
  const shift: Vec3 = subtract(second.origin, first.origin);
  const points = new Float64Array(one.positions.length + other.positions.length);
  points.set(one.positions);
  for (let at = 0; at < other.positions.length; at++)
    points[one.positions.length + at] = other.positions[at] + shift[at % 3];
  const indices = new Uint32Array(one.indices.length + other.indices.length);
  indices.set(one.indices);
  indices.set(
    other.indices.map((vertex) => vertex + first.vertexCount),
    one.indices.length,
  );
  const [ownCount, ownMaterials] = [one.indices.length / 3, first.materials?.length ?? 1];
  const triangleMaterials = new Uint16Array(indices.length / 3).map((_, triangle) =>
    triangle < ownCount
      ? (one.triangleMaterials?.[triangle] ?? 0)
      : ownMaterials + (other.triangleMaterials?.[triangle - ownCount] ?? 0),
  );
  return {
    points,
    indices,
    columns,
    materials,
    triangleMaterials,
    ...(!hasNormals(second) && { firstWithoutNormals: ownCount }),
  };
}
