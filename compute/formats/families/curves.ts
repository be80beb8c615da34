import type { Format } from '../format.ts';

export const CURVE_FORMATS: Format[] = [
  {
    name: 'OBJ polylines',
    extension: 'obj',
    up: 'y',
    writers: { curves: async () => (await import('../curves/write-obj-lines.ts')).writeObjLines },
  },
  {
    name: 'SWC',
    extension: 'swc',
    up: 'z',
    reader: async () => (await import('../curves/read-swc.ts')).readSwc,
    writers: { curves: async () => (await import('../curves/write-swc.ts')).writeSwc },
  },
  {
    name: 'VTK',
    extension: 'vtk',
    up: 'z',
    recognises: (head) => /^# vtk DataFile/i.test(String.fromCharCode(...head)),
    reader: async () => (await import('../curves/read-vtk.ts')).readVtk,
    writers: { curves: async () => (await import('../curves/write-vtk.ts')).writeVtk },
  },
  {
    name: 'curve JSON',
    extension: 'json',
    up: 'z',
    recognises: (head) => /^\s*\{\s*"format"\s*:\s*"meshwright-curves"/.test(String.fromCharCode(...head)),
    reader: async () => (await import('../curves/read-json.ts')).readCurveJson,
    writers: { curves: async () => (await import('../curves/write-json.ts')).writeCurveJson },
  },
  // Before the next, whose extension is the end of this one's.
  {
    name: 'CSV of nodes',
    extension: 'nodes.csv',
    up: 'z',
    writers: { curves: async () => (await import('../curves/write-csv.ts')).writeNodeTable },
  },
  {
    name: 'CSV of branches',
    extension: 'csv',
    up: 'z',
    writers: { curves: async () => (await import('../curves/write-csv.ts')).writeBranchTable },
  },
];
