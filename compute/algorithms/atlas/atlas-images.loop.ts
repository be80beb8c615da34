import { encode } from 'fast-png';
import type { Job } from '../../core/job.ts';
import { putBlob } from '../../core/store.ts';
import { PNG } from '../../formats/images/image-types.ts';
import type { Texture } from '../../geometry/material.ts';
import { defineLoop, parallelFor } from '../../parallel/parallel-for.ts';
import { sharedArray } from '../../parallel/shared-arrays.ts';
import { NO_TRIANGLE, type Texels } from './texels.ts';

const FARTHEST = 255;

export interface AtlasImage {
  name: string;
  /** Grey; red, green and blue; or those and opacity. */
  channels: 1 | 3 | 4;
  /** In shared memory. */
  data: Uint8Array;
}

export function newAtlasImage({ size }: Texels, name: string, channels: AtlasImage['channels']): AtlasImage {
  return { name, channels, data: sharedArray(Uint8Array, channels * size * size) };
}

/** Gives each texel between the charts the value of the nearest chart, so that mipmaps show no seams. */
function fillGutters({ size, triangles }: Texels, { data, channels }: AtlasImage): void {
  const distances = new Uint8Array(triangles.length);
  for (let texel = 0; texel < distances.length; texel++)
    if (triangles[texel] === NO_TRIANGLE) distances[texel] = FARTHEST;
  const take = (texel: number, from: number): void => {
    if (distances[from] + 1 >= distances[texel]) return;
    distances[texel] = distances[from] + 1;
    for (let channel = 0; channel < channels; channel++)
      data[channels * texel + channel] = data[channels * from + channel];
  };
  for (const step of [1, -1]) {
    const start = step > 0 ? 0 : size - 1;
    for (let row = 0; row < size; row++) {
      for (let column = 0, texel = (start + step * row) * size + start; column < size; column++, texel += step) {
        if (distances[texel] === 0) continue;
        if (column > 0) take(texel, texel - step);
        if (row > 0) take(texel, texel - step * size);
      }
    }
  }
}

export const ENCODE_IMAGES = defineLoop(
  'atlas-images',
  ({ texels, images }: { texels: Texels; images: AtlasImage[] }) =>
    (index) => {
      const { data, channels } = images[index];
      fillGutters(texels, images[index]);
      return encode({ width: texels.size, height: texels.size, data, channels });
    },
);

/** Stores the images as PNG files. */
export async function storeAtlasImages(job: Job, texels: Texels, images: AtlasImage[]): Promise<Texture[]> {
  const options = { stage: 'Encoding textures', grain: 1 };
  const files = await parallelFor(job, ENCODE_IMAGES, images.length, { texels, images }, options);
  const textures: Texture[] = [];
  for (const [index, { name }] of images.entries())
    textures.push({ name, mediaType: PNG, image: await putBlob(job.store, files[index]), wrap: ['clamp', 'clamp'] });
  return textures;
}
