import type { Format } from '../format.ts';

const TABLE = {
  reader: async () => (await import('./read-xyz.ts')).readXyz,
  previewer: async () => (await import('./read-xyz.ts')).previewXyz,
};

/** XYZ also takes a file of any other name that holds rows of numbers. */
export const XYZ = {
  name: 'XYZ',
  extension: 'xyz',
  aliases: ['txt', 'asc'],
  up: 'z',
  hasCloudNotes: true,

  holdsCrsOf: ['cloud'],

  tileRanks: { xyz: 6, asc: 7 },

  ...TABLE,
  writers: { cloud: async () => (await import('./write-xyz.ts')).writeXyz },
} satisfies Format;

export const CSV: Format = {
  name: 'CSV',
  extension: 'csv',
  up: 'z',
  hasCloudNotes: true,

  tileRanks: { csv: 8 },

  ...TABLE,
  writers: { cloud: async () => (await import('./write-xyz.ts')).writeCsv },
};

export const PTS: Format = { name: 'PTS', extension: 'pts', up: 'z', tileRanks: { pts: 6 }, ...TABLE, writers: {} };
