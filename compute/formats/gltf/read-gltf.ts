import { type Document, Primitive } from '@gltf-transform/core';
import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { listed } from '../../core/wording.ts';
import { buildMesh } from '../../geometry/build-mesh.ts';
import { buildCloudFromColumns } from '../../geometry/cloud/from-columns.ts';
import type { LayerData } from '../../geometry/layer.ts';
import type { NamedPart } from '../../geometry/named-parts.ts';
import type { Place } from '../format.ts';
import { Companions } from '../io/companions.ts';
import type { ByteSource } from '../io/files.ts';
import { flatten } from './flatten.ts';
import { openDocument } from './open-document.ts';
import { type PrimitiveInstance, placementsOf } from './placements.ts';
import { isSurface, triangleCountOf, vertexCountOf } from './primitive.ts';
import { readMaterials } from './read-materials.ts';

/** The scene of a glTF or GLB file as one mesh, or as a cloud if it has points and no triangles. */
export async function readGltf(job: Job, source: ByteSource, place: Place): Promise<LayerData> {
  await job.advance('Reading', 0);
  const companions = new Companions(place);
  const document = await openDocument(job, source, companions);
  const all = placementsOf(document).filter(({ primitive }) => vertexCountOf(primitive) > 0);
  const surfaces = all.filter(({ primitive }) => triangleCountOf(primitive) > 0);
  const taken = surfaces.length > 0 ? surfaces : all.filter(isPoints);
  if (taken.length === 0) throw new InputError('the scene holds no triangles or points');
  warnOfUnreadParts(job, document, all, surfaces.length > 0);

  const scene = await flatten(job, taken);
  if (surfaces.length === 0) return buildCloudFromColumns(job, scene.points, scene.columns);
  return buildMesh(job, {
    ...scene,
    parts: partsOf(taken),
    ...(await readMaterials(job, companions, taken, scene.indices.length / 3)),
  });
}

function partsOf(placements: PrimitiveInstance[]): NamedPart[] {
  const counts = new Map<PrimitiveInstance['owner'], number>();
  for (const { owner, primitive } of placements)
    counts.set(owner, (counts.get(owner) ?? 0) + triangleCountOf(primitive));
  return [...counts].map(([{ name }, triangleCount]) => ({ name, triangleCount }));
}

function isPoints({ primitive }: PrimitiveInstance): boolean {
  return primitive.getMode() === Primitive.Mode.POINTS;
}

function warnOfUnreadParts(job: Job, document: Document, all: PrimitiveInstance[], isMesh: boolean): void {
  const root = document.getRoot();
  const present = {
    points: isMesh && all.some(isPoints),
    lines: all.some((placement) => !isSurface(placement.primitive) && !isPoints(placement)),
    animations: root.listAnimations().length > 0,
    cameras: root.listCameras().length > 0,
    'other scenes': root.listScenes().length > 1,
  };
  const unread = Object.entries(present).flatMap(([what, isPresent]) => (isPresent ? [what] : []));
  if (all.some(({ primitive, joints }) => joints || primitive.listTargets().length > 0))
    job.warn('the mesh is read in the pose that the file has it in; its skins and morph targets are not kept');
  if (unread.length > 0) job.warn(`the file's ${listed(unread, 'and')} are not read`);
}
