import { pathsInProject, readOnlyFile } from '../cameras/project-files.ts';
import type { Format, Reader } from '../format.ts';
import { startsWith } from '../signatures.ts';

const OPENSFM_FILE = /^reconstruction\.json(\.gz)?$/i;
const OPENSFM_START = /^\s*\[\s*\{\s*"(cameras|shots|points|biases|rig_cameras|rig_instances|reference_lla)"\s*:\s*\{/;

const openSfm = async (): Promise<Reader> => (await import('./read-opensfm.ts')).readOpenSfm;

export const OPENSFM: Format = {
  name: 'OpenSfM',
  extension: 'json',
  up: 'z',
  recognises: (head) => startsWith(head, OPENSFM_START),
  reader: openSfm,
  readFolder: async (job, place) =>
    readOnlyFile(job, place, await pathsInProject(place.files, place.path, ['', 'opensfm'], OPENSFM_FILE), openSfm),
  writers: {},
};
