import { folderOf, pathsInProject, readOnlyFile, wantsPoints } from '../cameras/project-files.ts';
import type { Format, Reader } from '../format.ts';
import { extensionOf, fileNameOf, insidePath, stemOf } from '../io/paths.ts';
import { startsWith } from '../signatures.ts';

const PIX4D_FILE = /calibrated_camera_parameters\.txt(\.gz)?$/i;

const pix4d = async (): Promise<Reader> => (await import('./read-pix4d.ts')).readPix4d;

export const PIX4D: Format = {
  name: 'Pix4D',
  // The project file, which lies beside the project's folder. The camera file's own "txt" is a cloud's too.
  extension: 'p4d',
  up: 'z',
  recognises: (head) => startsWith(head, /^\s*fileName\s+imageWidth\s+imageHeight/im),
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
};
