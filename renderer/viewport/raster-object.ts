import {
  AlwaysDepth,
  BufferAttribute,
  DataTexture,
  DoubleSide,
  LinearFilter,
  LinearMipmapLinearFilter,
  Mesh,
  MeshBasicMaterial,
} from 'three';
import { getBlob } from '../../compute/core/store.ts';
import type { DisplayCopy } from '../../compute/display/display-copy.ts';
import { DIFFERENCE, type RasterData } from '../../compute/geometry/raster/raster.ts';
import { layerStore } from '../bridge.ts';
import { geometryOf, type LayerObject, placed } from './layer-object.ts';

/** The picture has its shading in it, so the scene's lights are left out. */
export async function buildRasterObject(data: RasterData, { relief }: DisplayCopy): Promise<LayerObject | undefined> {
  if (!relief) return undefined;
  const geometry = geometryOf(await getBlob(layerStore, relief.positions, Float32Array))
    .setAttribute('uv', new BufferAttribute(await getBlob(layerStore, relief.uvs, Float32Array), 2))
    .setIndex(new BufferAttribute(await getBlob(layerStore, relief.indices, Uint32Array), 1));
  const map = new DataTexture(await getBlob(layerStore, relief.pixels, Uint8Array), ...relief.size);
  Object.assign(map, { generateMipmaps: true, minFilter: LinearMipmapLinearFilter, magFilter: LinearFilter });
  map.needsUpdate = true;
  // The offset lets contours, and a map of the same ground, show over it.
  const material = new MeshBasicMaterial({
    map,
    alphaTest: 0.5,
    side: DoubleSide,
    polygonOffset: true,
    polygonOffsetFactor: 1,
    polygonOffsetUnits: 1,
  });
  const mesh = new Mesh(geometry, material);
  if (data.attributes[0].name !== DIFFERENCE) return placed(mesh, relief.origin, [map]);
  // A volume's map lies in its own survey. It is first drawn over everything, and then again to sort out its own depths.
  const cover = new Mesh(geometry, Object.assign(material.clone(), { depthFunc: AlwaysDepth }));
  [cover.renderOrder, mesh.renderOrder] = [1, 2];
  return placed(mesh.add(cover), relief.origin, [map, cover.material]);
}
