import { BufferAttribute, BufferGeometry, DoubleSide, LineBasicMaterial, LineSegments, Mesh } from 'three';
import { type BlobRef, getBlob } from '../../compute/core/store.ts';
import type { MeshCopy } from '../../compute/display/mesh-copy.ts';
import { diagonalOf } from '../../compute/geometry/bounds.ts';
import type { Surface } from '../../compute/geometry/distance/closest-point.ts';
import type { ParameterValues } from '../../compute/geometry/layer.ts';
import type { MeshData } from '../../compute/geometry/mesh.ts';
import { layerStore } from '../bridge.ts';
import { geometryOf, type LayerObject, placed, type Resource } from './layer-object.ts';
import { materialSurface, plainSurface } from './mesh-materials.ts';
import { SectionCaps } from './section-caps.ts';
import { loadTextures } from './textures.ts';

export async function buildMeshObject(mesh: MeshData, copy: MeshCopy, maxTextureSide: number): Promise<LayerObject> {
  const geometry = await loadGeometry(mesh, copy);
  const materials = (!copy.colors && mesh.materials) || [];
  const textures = await loadTextures(copy.uvs ? materials : [], maxTextureSide);
  const surfaces =
    materials.length > 0
      ? materials.map((material) => materialSurface(material, textures, copy))
      : [plainSurface(copy)];
  // The offset pushes the faces back, so that the lines on them show whole.
  const offset = { polygonOffset: copy.edges !== undefined, polygonOffsetFactor: 1, polygonOffsetUnits: 1 };
  for (const surface of surfaces) Object.assign(surface, { ...offset, side: DoubleSide });
  const own = surfaces.map(({ opacity, transparent, alphaTest }) => ({ opacity, transparent, alphaTest }));
  const object = new Mesh(geometry, copy.byMaterial ? surfaces : surfaces[0]);
  const [positions, indices] = [geometry.getAttribute('position').array, geometry.index?.array];
  const caps = new SectionCaps({ positions, indices } as Surface, diagonalOf(mesh.bounds));
  object.add(caps.object);
  const resources: Resource[] = [...textures.values(), caps];
  if (copy.edges) {
    const lines = await buildWireframe(geometry, copy.edges);
    object.add(lines);
    resources.push(lines.geometry, lines.material);
  }
  const restyle = ({ opacity = 1 }: ParameterValues): void => {
    Object.assign(caps.object.material, {
      opacity,
      transparent: opacity !== 1,
      depthWrite: opacity === 1,
      needsUpdate: true,
    });
    for (const [index, surface] of surfaces.entries()) {
      surface.opacity = Number(opacity) * own[index].opacity;
      surface.alphaTest = Number(opacity) * own[index].alphaTest;
      const transparent = own[index].transparent || opacity !== 1;
      Object.assign(surface, { transparent, depthWrite: opacity === 1, needsUpdate: true });
    }
  };
  return { ...placed(object, mesh.origin, resources), restyle, cap: (planes) => caps.show(planes) };
}

async function loadGeometry(
  mesh: MeshData,
  { colors, normals, uvs, tangents, byMaterial }: MeshCopy,
): Promise<BufferGeometry> {
  const floats = (blob: BlobRef): Promise<Float32Array> => getBlob(layerStore, blob, Float32Array);
  const geometry = geometryOf(await floats(mesh.positions), colors && (await getBlob(layerStore, colors, Uint8Array)));
  geometry.setIndex(await loadIndex(byMaterial?.indices ?? mesh.indices));
  if (normals) geometry.setAttribute('normal', new BufferAttribute(await floats(normals), 3));
  if (uvs) geometry.setAttribute('uv', new BufferAttribute(await floats(uvs), 2));
  if (tangents) geometry.setAttribute('tangent', new BufferAttribute(await floats(tangents), 4));
  let start = 0;
  for (const [material, count] of byMaterial?.counts.entries() ?? []) {
    if (count > 0) geometry.addGroup(3 * start, 3 * count, material);
    start += count;
  }
  return geometry;
}

async function loadIndex(blob: BlobRef): Promise<BufferAttribute> {
  return new BufferAttribute(await getBlob(layerStore, blob, Uint32Array), 1);
}

/** three.js's own wireframe would list the edges on the interface's thread. */
async function buildWireframe(
  faces: BufferGeometry,
  edges: BlobRef,
): Promise<LineSegments<BufferGeometry, LineBasicMaterial>> {
  const geometry = new BufferGeometry().setAttribute('position', faces.getAttribute('position'));
  geometry.setIndex(await loadIndex(edges));
  geometry.boundingSphere = faces.boundingSphere;
  return new LineSegments(geometry, new LineBasicMaterial({ color: 0x10141c, opacity: 0.55, transparent: true }));
}
