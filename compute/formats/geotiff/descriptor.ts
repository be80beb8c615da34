import type { Format } from '../format.ts';
import { hasSignature } from '../io/files.ts';

export const GEOTIFF: Format = {
  name: 'GeoTIFF',
  extension: 'tif',
  aliases: ['tiff'],
  up: 'z',
  holdsCrsOf: ['raster'],
  recognises: (head) => ['II*\0', 'MM\0*', 'II+\0', 'MM\0+'].some((signature) => hasSignature(head, signature)),
  reader: async () => (await import('./read-geotiff.ts')).readGeoTiff,
  writers: { raster: async () => (await import('./write-geotiff.ts')).writeGeoTiff },
};
