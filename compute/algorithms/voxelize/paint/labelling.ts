import type { Job } from '../../../core/job.ts';
import { type NumberArray, newNumbers } from '../../../core/scalars.ts';
import { grouped } from '../../../core/wording.ts';
import type { ColumnFormat } from '../../../geometry/attribute.ts';
import { plainMaterial } from '../../../geometry/material.ts';
import type { Mesh } from '../../../geometry/mesh.ts';
import { type Vec3, vec3 } from '../../../geometry/vector.ts';
import { MATERIAL, MAX_LABEL, type VoxelMaterial } from '../../../geometry/voxel-grid.ts';
import { SlabPlaces } from '../../../geometry/voxel-slab.ts';
import type { ClosedMesh } from '../../repair/close-mesh.ts';
import { forEachOwnedRun } from '../crossings/fill-rays.ts';
import type { MeshSlab } from '../mesh-slabs.ts';

/** How the triangles of a mesh give voxels their labels. */
export interface Labelling {
  format: ColumnFormat & { type: 'uint8' | 'uint16' };
  materials: VoxelMaterial[];
  ofTriangle(triangle: number): number;
  /** For a triangle of the closed mesh, which is a cap if it is not the mesh's own. */
  ofWall(closed: ClosedMesh, triangle: number): number;
}

function formatFor(job: Job, count: number, noun: string): Labelling['format'] {
  if (count > MAX_LABEL)
    job.warn(`the mesh has ${grouped(count)} ${noun}; all from number ${grouped(MAX_LABEL)} on share that label`);
  return { name: MATERIAL, type: count > 255 ? 'uint16' : 'uint8', components: 1 };
}

export function labellingByParts(job: Job, mesh: Mesh, { partOfVertex, partCount }: ClosedMesh): Labelling {
  const ofVertex = (vertex: number): number => Math.min(MAX_LABEL, partOfVertex[vertex] + 1);
  return {
    format: formatFor(job, partCount, 'parts'),
    materials: Array.from({ length: Math.min(MAX_LABEL, partCount) }, (_, part) => ({
      label: part + 1,
      name: `Part ${part + 1}`,
    })),
    ofTriangle: (triangle) => ofVertex(mesh.indices[3 * triangle]),
    ofWall: (closed, triangle) => ofVertex(closed.indices[3 * triangle]),
  };
}

export function labellingByMaterials(job: Job, { materials, triangleMaterials }: Mesh): Labelling {
  if (!materials?.length) job.warn('the mesh has no materials, so every voxel has the label 1');
  const all = materials?.length ? materials : [plainMaterial()];
  let firstOfPart: Uint32Array | undefined;
  const labelIn = (list: Uint16Array | undefined, triangle: number): number =>
    Math.min(MAX_LABEL, (list?.[triangle] ?? 0) + 1);
  return {
    format: formatFor(job, all.length, 'materials'),
    materials: all.slice(0, MAX_LABEL).map(({ name, color, textures }, index) => ({
      label: index + 1,
      name,
      // Under a texture the colour is only a tint, and mostly white.
      ...(!textures.color && { color: vec3((c) => Math.round(255 * color[c])) }),
    })),
    ofTriangle: (triangle) => labelIn(triangleMaterials, triangle),
    ofWall: (closed, triangle) => {
      if (triangle < closed.ownTriangles) return labelIn(closed.triangleMaterials, triangle);
      firstOfPart ??= firstTriangles(closed);
      return labelIn(closed.triangleMaterials, firstOfPart[closed.partOfVertex[closed.indices[3 * triangle]]]);
    },
  };
}

function firstTriangles({ indices, ownTriangles, partOfVertex, partCount }: ClosedMesh): Uint32Array {
  const first = new Uint32Array(partCount);
  for (let triangle = ownTriangles - 1; triangle >= 0; triangle--)
    first[partOfVertex[indices[3 * triangle]]] = triangle;
  return first;
}

/** The labels of a slab's set voxels, from the part that each is inside. One that is inside none gets zero. */
export function labelsInside(
  { brickAt, rays }: MeshSlab,
  dims: Vec3,
  closed: ClosedMesh,
  labelling: Labelling,
): NumberArray {
  const places = new SlabPlaces(dims, brickAt);
  const labels = newNumbers(labelling.format.type, places.count);
  if (!rays) return labels;
  const partOf = (triangle: number): number => closed.partOfVertex[closed.indices[3 * triangle]];
  forEachOwnedRun(rays, dims, partOf, (from, end, y, z, triangle) => {
    const label = labelling.ofWall(closed, triangle);
    for (let x = from; x < end; x = (x | 31) + 1) {
      const place = places.of(x, y, z);
      labels.fill(label, place, place + Math.min(end, (x | 31) + 1) - x);
    }
  });
  return labels;
}
