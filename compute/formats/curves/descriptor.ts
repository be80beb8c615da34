import type { Format } from '../format.ts';
import { startsWith } from '../signatures.ts';

export const CURVE_JSON: Format = {
  name: 'curve JSON',
  extension: 'json',
  up: 'z',
  recognises: (head) => startsWith(head, /^\s*\{\s*"format"\s*:\s*"meshwright-curves"/),
  reader: async () => (await import('./read-json.ts')).readCurveJson,
  writers: { curves: async () => (await import('./write-json.ts')).writeCurveJson },
};

export const NODE_CSV: Format = {
  name: 'CSV of nodes',
  extension: 'nodes.csv',
  up: 'z',
  writers: { curves: async () => (await import('./write-csv.ts')).writeNodeTable },
};

export const BRANCH_CSV: Format = {
  name: 'CSV of branches',
  extension: 'csv',
  up: 'z',
  writers: { curves: async () => (await import('./write-csv.ts')).writeBranchTable },
};
