import type { Format } from '../format.ts';
import { hasSignature } from '../io/files.ts';

export const CLOUD_FORMATS: Format[] = [
  {
    name: 'LAS',
    extension: 'las',
    up: 'z',
    recognises: (head) => hasSignature(head, 'LASF'),
    reader: async () => (await import('../las/read-las.ts')).readLas,
    writers: { cloud: async () => (await import('../las/write-las.ts')).writeLas },
  },
];
