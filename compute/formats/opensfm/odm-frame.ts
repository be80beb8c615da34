import { FileError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import type { CameraFrame } from '../../geometry/camera.ts';
import { folderOf, pathsIn, pathsInProject, readNote } from '../cameras/project-files.ts';
import type { Place } from '../format.ts';
import { fileNameOf } from '../io/paths.ts';

/** From a reconstruction that was copied out, one in `opensfm`, and one in `opensfm/undistorted`. */
const COORDS_FOLDERS = ['', 'odm_georeferencing', '../odm_georeferencing', '../../odm_georeferencing'];

/** What OpenDroneMap's coords.txt says: the coordinate system on its first line, and an offset on its second. */
export async function odmFrameOf(job: Job, { files, path }: Place): Promise<CameraFrame> {
  const folder = folderOf(path);
  const isUndistorted = fileNameOf(folder) === 'undistorted';
  const [coords] = await pathsInProject(
    files,
    folder,
    COORDS_FOLDERS.slice(0, isUndistorted ? 4 : 3),
    /^coords\.txt$/i,
  );
  if (!coords) return {};
  const [header, second = ''] = (await readNote(job, files, coords)).split(/\s*[\r\n]\s*/, 2);
  const [east, north] = second.split(/\s+/).map(Number);
  if (!Number.isFinite(east + north)) throw new FileError(coords, 'line 2 must hold the east and north offsets');
  const utm = /^WGS84\s+UTM\s+(\d+)\s*([NS])$/i.exec(header);
  const system = utm ? `EPSG:${(utm[2].toUpperCase() === 'N' ? 32600 : 32700) + Number(utm[1])}` : header;

  // ODM keeps the reconstruction in both frames, and only the files' names say which is which.
  const name = fileNameOf(path);
  const hasProjectedTwin = (await pathsIn(files, folder, /^reconstruction\.geocoords\.json$/i)).length > 0;
  const isTopocentric = /topocentric/i.test(name) || (hasProjectedTwin && !/geocoords/i.test(name));
  return isTopocentric ? { system } : { system, offset: [east, north, 0] };
}
