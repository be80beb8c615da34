import type { Format } from '../format.ts';

export const GEOJSON: Format = {
  name: 'GeoJSON',
  extension: 'geojson',
  up: 'z',
  holdsCrsOf: ['curves'],
  writers: { curves: async () => (await import('./write-geojson.ts')).writeGeoJson },
};
