// GeoJSON in the layer's own coordinates, named by the `crs` member that GDAL and QGIS read.
import type { CoordinateSystem } from '../../geometry/coordinate-system.ts';
import type { CurveData } from '../../geometry/curves.ts';
import { writeLines } from '../curves/curve-text.ts';
import { loadPolylines } from '../curves/polylines.ts';
import type { Writer } from '../format.ts';
import { registered, shortestTextOf } from '../georeference/registered.ts';

/** Without a name, readers take the coordinates for longitudes and latitudes. */
const LOCAL_SYSTEM = 'LOCAL_CS["none"]';

function nameOf(crs: CoordinateSystem | undefined): string {
  if (!crs) return LOCAL_SYSTEM;
  const text = shortestTextOf(registered(crs));
  const [, map, heights] = /^EPSG:(\d+)(?:\+(\d+))?$/.exec(text) ?? [];
  if (!map) return text;
  return heights ? `urn:ogc:def:crs,crs:EPSG::${map},crs:EPSG::${heights}` : `urn:ogc:def:crs:EPSG::${map}`;
}

export const writeGeoJson: Writer<CurveData> = async (job, data, { sink, ...frame }) => {
  const features = Array.from(await loadPolylines(job.store, data, frame), ({ points, isClosed, isMajor }, index) => {
    const properties = isMajor === undefined ? {} : { elevation: points[0][2], major: isMajor };
    const geometry = { type: 'LineString', coordinates: isClosed ? [...points, points[0]] : points };
    return `${index > 0 ? ',' : ''}${JSON.stringify({ type: 'Feature', properties, geometry })}`;
  });
  const crs = JSON.stringify({ type: 'name', properties: { name: nameOf(frame.crs) } });
  await writeLines(job, sink, [`{"type":"FeatureCollection","crs":${crs},"features":[`, ...features, ']}']);
};
