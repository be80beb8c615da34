import type { CameraData } from '../../geometry/camera.ts';
import type { Format, Writer } from '../format.ts';
import { findColmapModel } from './find-model.ts';

const colmap = async (): Promise<Writer<CameraData>> => (await import('./write-colmap.ts')).writeColmap;

export const COLMAP: Format = {
  name: 'COLMAP',
  extension: 'txt',
  up: 'z',
  async readFolder(job, place) {
    const model = await findColmapModel(job, place.files, place.path);
    return model && (await import('./read-colmap.ts')).readColmap(job, place, model);
  },
  writers: { cameras: colmap },
};

/** The descriptor above finds and reads both forms. */
export const COLMAP_BINARY: Format = { name: 'COLMAP binary', extension: 'bin', up: 'z', writers: { cameras: colmap } };
