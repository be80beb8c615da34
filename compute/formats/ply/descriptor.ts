import type { Format } from '../format.ts';
import { isPly } from './signature.ts';

export const PLY: Format = {
  name: 'PLY',
  extension: 'ply',
  up: 'y',
  hasCloudNotes: true,

  holdsCrsOf: ['cloud'],

  tileRanks: { ply: 5 },

  mediaType: 'model/x-ply',

  recognises: isPly,
  reader: async () => (await import('./read-ply.ts')).readPly,
  previewer: async () => (await import('./preview-ply.ts')).previewPly,
  writers: {
    mesh: async () => (await import('./write-mesh.ts')).writePlyMesh,
    cloud: async () => (await import('./write-cloud.ts')).writePlyCloud,
  },
};
