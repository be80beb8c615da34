import type { Format } from '../format.ts';
import { isDicom, mayBeDicom } from './signature.ts';

export const DICOM: Format = {
  name: 'DICOM',
  extension: 'dcm',
  aliases: ['dicom', 'ima'],
  up: 'z',
  recognises: isDicom,
  reader: async () => (await import('./read-dicom.ts')).readDicomFile,
  async readFolder(job, place) {
    if (place.wanted?.length && !place.wanted.includes('voxels')) return undefined;
    const isMany = place.others?.some(mayBeDicom) || (await place.files.list(place.path));
    return isMany ? (await import('./read-dicom.ts')).readDicomFolder(job, place) : undefined;
  },
  writers: {},
};
