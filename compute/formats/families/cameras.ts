import type { CameraData } from '../../geometry/camera.ts';
import { folderOf, pathsInProject, readOnlyFile, wantsPoints } from '../cameras/project-files.ts';
import { findColmapModel } from '../colmap/find-model.ts';
import type { Format, Reader, Writer } from '../format.ts';
import { extensionOf, fileNameOf, insidePath, stemOf } from '../io/paths.ts';
import { findMetashapeFiles, isMetashapeXml } from '../metashape/find-files.ts';

const PIX4D_FILE = /calibrated_camera_parameters\.txt(\.gz)?$/i;
const OPENSFM_FILE = /^reconstruction\.json(\.gz)?$/i;
const OPENSFM_START = /^\s*\[\s*\{\s*"(cameras|shots|points|biases|rig_cameras|rig_instances|reference_lla)"\s*:\s*\{/;

const colmap = async (): Promise<Writer<CameraData>> => (await import('../colmap/write-colmap.ts')).writeColmap;
const metashape = async (): Promise<Reader> => (await import('../metashape/read-metashape.ts')).readMetashape;
const pix4d = async (): Promise<Reader> => (await import('../pix4d/read-pix4d.ts')).readPix4d;
const openSfm = async (): Promise<Reader> => (await import('../opensfm/read-opensfm.ts')).readOpenSfm;

export const CAMERA_FORMATS: Format[] = [
  {
    name: 'COLMAP',
    extension: 'txt',
    up: 'z',
    async readFolder(job, place) {
      const model = await findColmapModel(job, place.files, place.path);
      return model && (await import('../colmap/read-colmap.ts')).readColmap(job, place, model);
    },
    writers: { cameras: colmap },
  },
  // The entry above finds and reads both forms.
  { name: 'COLMAP binary', extension: 'bin', up: 'z', writers: { cameras: colmap } },
  {
    name: 'OpenSfM',
    extension: 'json',
    up: 'z',
    recognises: (head) => OPENSFM_START.test(String.fromCharCode(...head)),
    reader: openSfm,
    readFolder: async (job, place) =>
      readOnlyFile(job, place, await pathsInProject(place.files, place.path, ['', 'opensfm'], OPENSFM_FILE), openSfm),
    writers: {},
  },
  {
    name: 'Pix4D',
    // The project file, which lies beside the project's folder. The camera file's own "txt" is a cloud's too.
    extension: 'p4d',
    up: 'z',
    recognises: (head) => /^\s*fileName\s+imageWidth\s+imageHeight/im.test(String.fromCharCode(...head)),
    reader: pix4d,
    async readFolder(job, place) {
      const { files, path } = place;
      if (PIX4D_FILE.test(fileNameOf(path))) return readOnlyFile(job, place, [path], pix4d);
      if (wantsPoints(place)) return undefined;
      const project = extensionOf(path) === 'p4d' ? insidePath(folderOf(path), stemOf(path)) : path;
      const paths = await pathsInProject(files, project, ['', 'params', '1_initial/params'], PIX4D_FILE);
      return readOnlyFile(job, place, paths, pix4d);
    },
    writers: {},
  },
  {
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
  },
];
