import type { Format, Reader } from '../format.ts';
import { hasSignature } from '../io/files.ts';
import { isPcd } from '../signatures.ts';

const lasReader = async (): Promise<Reader> => (await import('../las/read-las.ts')).readLas;
const tableReader = async (): Promise<Reader> => (await import('../xyz/read-xyz.ts')).readXyz;

/** Also takes a file of any other name that holds rows of numbers. */
export const XYZ_FORMAT = {
  name: 'XYZ',
  extension: 'xyz',
  aliases: ['txt', 'asc'],
  up: 'z',
  reader: tableReader,
  writers: { cloud: async () => (await import('../xyz/write-xyz.ts')).writeXyz },
} satisfies Format;

export const CLOUD_FORMATS: Format[] = [
  {
    name: 'LAS',
    extension: 'las',
    up: 'z',
    recognises: (head) => hasSignature(head, 'LASF'),
    reader: lasReader,
    writers: { cloud: async () => (await import('../las/write-las.ts')).writeLas },
  },
  // Before LAZ, whose extension ends its own.
  {
    name: 'COPC',
    extension: 'copc.laz',
    up: 'z',
    reader: lasReader,
    writers: { cloud: async () => (await import('../copc/write-copc.ts')).writeCopc },
  },
  {
    name: 'LAZ',
    extension: 'laz',
    up: 'z',
    reader: lasReader,
    writers: { cloud: async () => (await import('../laz/write-laz.ts')).writeLaz },
  },
  {
    name: 'E57',
    extension: 'e57',
    up: 'z',
    units: 'm',
    expects: { units: 'm', up: 'z' },
    recognises: (head) => hasSignature(head, 'ASTM-E57'),
    reader: async () => (await import('../e57/read-e57.ts')).readE57,
    writers: { cloud: async () => (await import('../e57/write-e57.ts')).writeE57 },
  },
  {
    name: 'PTX',
    extension: 'ptx',
    up: 'z',
    reader: async () => (await import('../ptx/read-ptx.ts')).readPtx,
    writers: {},
  },
  {
    name: 'PCD',
    extension: 'pcd',
    up: 'z',
    recognises: isPcd,
    reader: async () => (await import('../pcd/read-pcd.ts')).readPcd,
    writers: {},
  },
  XYZ_FORMAT,
  {
    name: 'CSV',
    extension: 'csv',
    up: 'z',
    reader: tableReader,
    writers: { cloud: async () => (await import('../xyz/write-xyz.ts')).writeCsv },
  },
  { name: 'PTS', extension: 'pts', up: 'z', reader: tableReader, writers: {} },
];
