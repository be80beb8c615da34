import { FileError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import type { CameraFrame } from '../../geometry/camera.ts';
import type { Vec3 } from '../../geometry/vector.ts';
import { folderOf, pathsIn, pathsInProject, readCompanion } from '../cameras/project-files.ts';
import type { Place } from '../format.ts';
import { fileNameOf } from '../io/paths.ts';

/** From a reconstruction that was copied out, one in `opensfm`, and one in `opensfm/undistorted`. */
const COORDS_FOLDERS = ['', 'odm_georeferencing', '../odm_georeferencing', '../../odm_georeferencing'];

/** What OpenDroneMap's coords.txt says: the coordinate system on its first line, and an offset on its second. */
export async function odmFrameOf(job: Job, { files, path }: Place, reference?: Vec3): Promise<CameraFrame> {
  const folder = folderOf(path);
  const isUndistorted = fileNameOf(folder) === 'undistorted';
  const [coords] = await pathsInProject(
    files,
    folder,
    COORDS_FOLDERS.slice(0, isUndistorted ? 4 : 3),
    /^coords\.txt$/i,
  );
  // ODM keeps the reconstruction in both frames, and only the files' names say which is which.
  const name = fileNameOf(path);
  const hasTwin = async (pattern: RegExp): Promise<boolean> => (await pathsIn(files, folder, pattern)).length > 0;
  const isTopocentric =
    /topocentric/i.test(name) || (!/geocoords/i.test(name) && (await hasTwin(/^reconstruction\.geocoords\.json$/i)));
  if (!coords) {
    const isProjected =
      !isTopocentric && (/geocoords/i.test(name) || (await hasTwin(/^reconstruction\.topocentric\.json$/i)));
    return reference && isProjected ? frameAbout(reference) : {};
  }
  const [header, second = ''] = (await readCompanion(job, files, coords)).split(/\s*[\r\n]\s*/, 2);
  const [east, north] = second.split(/\s+/).map(Number);
  if (!Number.isFinite(east + north)) throw new FileError(coords, 'line 2 must hold the east and north offsets');
  const utm = /^WGS84\s+UTM\s+(\d+)\s*([NS])$/i.exec(header);
  const system = utm ? `EPSG:${(utm[2].toUpperCase() === 'N' ? 32600 : 32700) + Number(utm[1])}` : header;
  return isTopocentric ? { system } : { system, offset: [east, north, 0] };
}

/** ODM works in the UTM zone of the site, and puts the reconstruction's reference point at its offset. */
async function frameAbout(reference: Vec3): Promise<CameraFrame> {
  const [{ utmCodeAt }, { systemOf }] = await Promise.all([
    import('../georeference/epsg.ts'),
    import('../georeference/systems.ts'),
  ]);
  const system = `EPSG:${utmCodeAt(reference[0], reference[1])}`;
  const [east, north] =
    systemOf(system)
      ?.fromGeographic(reference)
      .map((value) => Math.round(1e3 * value) / 1e3) ?? [];
  return Number.isFinite(east + north) ? { system, offset: [east, north, 0] } : {};
}
