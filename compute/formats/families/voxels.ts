import type { Format } from '../format.ts';
import { hasSignature } from '../io/files.ts';
import { NiftiHeader } from '../nifti/layout.ts';

export const VOXEL_FORMATS: Format[] = [
  {
    name: 'binvox',
    extension: 'binvox',
    up: 'y',
    recognises: (head) => hasSignature(head, '#binvox'),
    reader: async () => (await import('../binvox/read-binvox.ts')).readBinvox,
    writers: { voxels: async () => (await import('../binvox/write-binvox.ts')).writeBinvox },
  },
  {
    name: 'NRRD',
    extension: 'nrrd',
    aliases: ['nhdr'],
    up: 'z',
    recognises: (head) => hasSignature(head, 'NRRD000'),
    reader: async () => (await import('../nrrd/read-nrrd.ts')).readNrrd,
    writers: { voxels: async () => (await import('../nrrd/write-nrrd.ts')).writeNrrd },
  },
  {
    name: 'NIfTI',
    extension: 'nii',
    aliases: ['nii.gz'],
    up: 'z',
    recognises: (head) => NiftiHeader.at(head) !== undefined,
    reader: async () => (await import('../nifti/read-nifti.ts')).readNifti,
    // This comes before gzip is taken off, which has a limit on its ratio that any large segmentation passes.
    // The .img of a pair is bare samples, which could pass for any format.
    readFolder: async (job, place) =>
      /\.(nii\.gz|img|img\.gz)$/i.test(place.path)
        ? (await import('../nifti/read-nifti.ts')).readNiftiByName(job, place)
        : undefined,
    writers: { voxels: async () => (await import('../nifti/write-nifti.ts')).writeNifti },
  },
  {
    name: 'MagicaVoxel',
    extension: 'vox',
    up: 'z',
    writers: { voxels: async () => (await import('../vox/write-vox.ts')).writeVox },
  },
  {
    name: 'PNG slices',
    extension: 'png',
    up: 'z',
    writers: { voxels: async () => (await import('../slices/write-slices.ts')).writeSlices },
  },
];
