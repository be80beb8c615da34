import type { Format } from '../format.ts';
import { NiftiHeader } from './layout.ts';

export const NIFTI: Format = {
  name: 'NIfTI',
  extension: 'nii',
  aliases: ['nii.gz'],
  up: 'z',
  recognises: (head) => NiftiHeader.at(head) !== undefined,
  reader: async () => (await import('./read-nifti.ts')).readNifti,
  // This comes before gzip is taken off, which has a limit on its ratio that any large segmentation passes.
  // The .img of a pair is bare samples, which could pass for any format.
  readFolder: async (job, place) =>
    /\.(nii\.gz|img|img\.gz)$/i.test(place.path)
      ? (await import('./read-nifti.ts')).readNiftiByName(job, place)
      : undefined,
  writers: { voxels: async () => (await import('./write-nifti.ts')).writeNifti },
};
