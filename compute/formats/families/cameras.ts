import { findColmapModel } from '../colmap/find-model.ts';
import type { Format } from '../format.ts';

export const CAMERA_FORMATS: Format[] = [
  {
    name: 'COLMAP',
    extension: 'txt',
    up: 'z',
    async readFolder(job, { files, path }) {
      const model = await findColmapModel(files, path);
      return model && { data: await (await import('../colmap/read-colmap.ts')).readColmap(job, files, model) };
    },
    writers: { cameras: async () => (await import('../colmap/write-colmap.ts')).writeColmap },
  },
];
