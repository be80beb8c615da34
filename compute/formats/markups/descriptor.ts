import type { Format } from '../format.ts';
import { startsWith } from '../signatures.ts';

const writeMarkups = async () => (await import('./write-markups.ts')).writeMarkups;

export const MARKUPS: Format = {
  name: 'Slicer markups',
  extension: 'mrk.json',
  up: 'z',
  recognises: (head) => startsWith(head, /^\s*\{\s*("@schema"\s*:\s*"[^"]*markups|"markups"\s*:)/),
  reader: async () => (await import('./read-markups.ts')).readMarkups,
  writers: { curves: writeMarkups, cloud: writeMarkups },
};

export const FIDUCIAL_CSV: Format = {
  name: 'FCSV',
  extension: 'fcsv',
  up: 'z',
  recognises: (head) => startsWith(head, /^# Markups fiducial file/),
  reader: async () => (await import('./read-markups.ts')).readFiducialCsv,
  writers: {},
};
