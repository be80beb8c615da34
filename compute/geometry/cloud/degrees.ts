import type { Job } from '../../core/job.ts';
import type { CloudData } from './cloud.ts';

/** For a tool that measures distances, which mean little between longitudes, latitudes and heights. */
export function warnIfInDegrees(job: Job, { crs, bounds }: CloudData): void {
  // A code does not say which kind of system it is, but on a map only degrees are this small.
  const isSmall = bounds && [bounds.min, bounds.max].every(([x, y]) => Math.abs(x) <= 360 && Math.abs(y) <= 90);
  const isGeographic = crs?.wkt ? /GEO[GD]/.test(crs.wkt) && !/PROJ/.test(crs.wkt) : crs !== undefined;
  if (isSmall && isGeographic)
    job.warn('the cloud is in degrees, which were measured as if they were lengths like its heights; project it first');
}
