// Small textured models, and their contents as plain numbers.
import { encode } from 'fast-png';
import { expect } from 'vitest';
import { getBlob } from '../../compute/core/store.ts';
import type { Texture } from '../../compute/geometry/material.ts';
import type { MeshData } from '../../compute/geometry/mesh.ts';
import { valuesOf } from './contents.ts';
import { file, store } from './workspace.ts';

export function png(width: number, height: number, pixelAt: (x: number, y: number) => number[]) {
  const pixels = Array.from({ length: width * height }, (_, at) => pixelAt(at % width, Math.floor(at / width)));
  return encode({ width, height, channels: pixels[0].length, data: Uint8Array.from(pixels.flat()) });
}

/** Red and green above, blue and white below. */
export const QUARTERS = png(
  32,
  32,
  (x, y) =>
    [
      [255, 0, 0],
      [0, 255, 0],
      [0, 0, 255],
      [255, 255, 255],
    ][(x >> 4) + 2 * (y >> 4)],
);

export const EVERY_FACTOR = {
  metallic: 0.25,
  roughness: 0.5,
  emissive: [1, 0, 1],
  alphaMode: 'mask',
  alphaCutoff: 0.25,
  isDoubleSided: true,
  isUnlit: true,
};

export const SQUARE_LINES = 'v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n';
export const TWO_MATERIAL_CORNERS = [0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0];
export const TWO_MATERIAL_UVS = [0, 0, 1, 0, 1, 1, 0.25, 0.125, 1, 1, 0, 1];

/** The unit square: a textured triangle and a plain one, with a seam at the first vertex. */
export function twoMaterialObj(folder: string) {
  file(`${folder}/quarters.png`, QUARTERS);
  file(`${folder}/square.mtl`, 'newmtl photo\nKd 1 1 1\nmap_Kd quarters.png\nnewmtl paint\nKd 0.2 0.4 0.6\n');
  return file(
    `${folder}/square.obj`,
    `mtllib square.mtl\n${SQUARE_LINES}vt 0.25 0.125\nvn 0 0 1\nusemtl photo\nf 1/1/1 2/2/1 3/3/1\nusemtl paint\nf 1/5/1 3/3/1 4/4/1\n`,
  );
}

export async function cornerValuesOf(data: MeshData, name: string) {
  const values = await valuesOf(data, name);
  const size = values.length / data.vertexCount;
  return [...(await getBlob(store, data.indices, Uint32Array))].flatMap((vertex) =>
    values.slice(size * vertex, size * (vertex + 1)),
  );
}

export async function triangleMaterialsOf({ triangleMaterials }: MeshData) {
  return triangleMaterials && [...(await getBlob(store, triangleMaterials, Uint16Array))];
}

export async function imageOf(texture: Texture) {
  return Buffer.from(await getBlob(store, texture.image, Uint8Array));
}

export function near(values: Iterable<number>, digits = 6) {
  return [...values].map((value) => expect.closeTo(value, digits));
}
