import { readOnlyFile, wantsPoints } from '../cameras/project-files.ts';
import type { Format, Reader } from '../format.ts';
import { findMetashapeFiles, isMetashapeXml } from './find-files.ts';

const metashape = async (): Promise<Reader> => (await import('./read-metashape.ts')).readMetashape;

export const METASHAPE: Format = {
  name: 'Metashape XML',
  extension: 'xml',
  up: 'z',
  recognises: isMetashapeXml,
  reader: metashape,
  async readFolder(job, place) {
    if (wantsPoints(place)) return undefined;
    return readOnlyFile(job, place, await findMetashapeFiles(job, place.files, place.path), metashape);
  },
  writers: {},
};
