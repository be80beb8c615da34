import { InputError } from '../../core/errors.ts';
import { type CoordinateSystem, parseCoordinateSystem, systemOfEpsg } from '../../geometry/coordinate-system.ts';
import type { Pair } from '../../geometry/raster/raster.ts';
import type { Shapes } from '../curves/outline.ts';
import { registered } from '../georeference/registered.ts';

/** How many lists lie round each line of a geometry. */
const DEPTHS = new Map(Object.entries({ LineString: 0, MultiLineString: 1, Polygon: 1, MultiPolygon: 2 }));

interface Member {
  type?: string;
  features?: Member[];
  geometries?: Member[];
  geometry?: Member | null;
  coordinates?: unknown;
  crs?: { properties?: { name?: unknown } } | null;
}

export function readGeoJsonShapes(text: string): Shapes {
  let root: Member;
  try {
    root = JSON.parse(text);
  } catch {
    throw new InputError('the GeoJSON is damaged or cut short');
  }
  const shapes: Shapes = { rings: [], lines: [], crs: systemNamed(String(root.crs?.properties?.name)) };
  const members = [root];
  for (const member of members) {
    for (const child of [member.features, member.geometries, member.geometry].flat()) if (child) members.push(child);
    const depth = DEPTHS.get(String(member.type));
    for (const line of depth === undefined ? [] : [member.coordinates].flat(depth)) {
      if (!Array.isArray(line)) throw new InputError(`the coordinates of a ${member.type} are not lists of positions`);
      const corners = line.map((position): Pair => [position?.[0], position?.[1]]);
      (member.type?.endsWith('Polygon') ? shapes.rings : shapes.lines).push(corners);
    }
  }
  return shapes;
}

function systemNamed(name: string): CoordinateSystem | undefined {
  const code = /CRS:?84$/.test(name) ? 4326 : Number(/^[^[]*?EPSG[:/](?:[\d.]*[:/])?(\d+)/i.exec(name)?.[1]);
  const crs = code ? systemOfEpsg(code) : /^LOCAL_CS/.test(name) ? undefined : parseCoordinateSystem(name);
  return crs && registered(crs);
}
