import proj4 from 'proj4';
import { parseCoordinateSystem } from '../../geometry/coordinate-system.ts';
import { add, scale, type Vec3 } from '../../geometry/vector.ts';
import { flatTextOf, GEOGRAPHIC, isEarthCentred, nodesIn, partsOfWkt, unitOf } from '../../geometry/wkt.ts';
import { epsgEntry } from './epsg.ts';

export type PointMap = (point: Vec3) => Vec3;

/** A coordinate system that points can be converted to and from. */
export interface System {
  name: string;
  epsg?: number;
  /** As proj4 takes it. */
  definition: string;
  /** Metres in one unit of z, which proj4 leaves in metres. */
  heightUnit: number;
  /** Whether z is above a geoid. Earth-centred coordinates give heights above the ellipsoid. */
  hasGeoid: boolean;
  isInDegrees: boolean;
}

export const WGS84: System = {
  name: 'WGS 84',
  definition: '+proj=longlat +datum=WGS84',
  heightUnit: 1,
  hasGeoid: false,
  isInDegrees: true,
};

/** Takes WKT, a PROJ string or "EPSG:n". Undefined for a local system, and for one that proj4 cannot work with. */
export function systemOf(text: string | undefined): System | undefined {
  if (text === undefined) return undefined;
  const { name = text.trim(), epsg, verticalEpsg, wkt = '' } = parseCoordinateSystem(text) ?? {};
  const { horizontal, vertical } = partsOfWkt(wkt);
  const definitions = [
    /^\s*\+/.test(text) ? text.trim() : undefined,
    horizontal && (isEarthCentred(horizontal) ? epsgEntry(4978)?.proj4 : flatTextOf(horizontal)),
    epsgEntry(epsg)?.proj4,
  ];
  for (const definition of definitions) {
    const projection = definition && projectionOf(definition);
    if (!definition || !projection) continue;
    const isInDegrees = projection.projName === 'longlat';
    const mapUnit = isInDegrees ? 1 : (projection.to_meter ?? 1);
    return {
      name,
      epsg,
      definition,
      isInDegrees,
      heightUnit: unitOf(vertical ?? partsOfWkt(epsgEntry(verticalEpsg)?.wkt).vertical) ?? mapUnit,
      hasGeoid: vertical ? !/ellipsoid/i.test(vertical.text) : verticalEpsg !== undefined,
    };
  }
  return undefined;
}

interface Projection {
  projName: string;
  to_meter?: number;
  /** The ellipsoid's radii. */
  a: number;
  b: number;
}

function projectionOf(definition: string): Projection | undefined {
  try {
    return proj4.Proj(definition) as unknown as Projection;
  } catch {
    return undefined;
  }
}

/** The longitudes, latitudes and heights in metres that a map is made from. */
export function geographicBaseOf(system: System | undefined): System {
  const definition = system && nodesIn(partsOfWkt(system.definition).horizontal, GEOGRAPHIC)[0]?.text;
  return definition && projectionOf(definition) ? { ...WGS84, definition } : WGS84;
}

/** A point that has no place in the second system becomes NaN. */
export function conversion(from: System, to: System): PointMap {
  const converter = proj4(from.definition, to.definition);
  return ([x, y, z]) => {
    try {
      const [east, north, up] = converter.forward([x, y, z * from.heightUnit]);
      return [east, north, up / to.heightUnit];
    } catch {
      return [Number.NaN, Number.NaN, Number.NaN];
    }
  };
}

/** Metres from the centre of a geographic system's own ellipsoid. */
function earthCentredAndPlain(geographic: System): [System, System] {
  const { a, b } = projectionOf(geographic.definition) as Projection;
  const on = (projection: string): System => ({ ...WGS84, definition: `+proj=${projection} +a=${a} +b=${b}` });
  return [on('geocent'), on('longlat')];
}

export function geographicOfEarthCentred(geographic: System): PointMap {
  return conversion(...earthCentredAndPlain(geographic));
}

/** From metres east, north and up of a WGS 84 longitude, latitude and height. */
export function geographicOfTopocentric(origin: Vec3): PointMap {
  const [earthCentred, plain] = earthCentredAndPlain(WGS84);
  const [centre, toGeographic] = [conversion(plain, earthCentred)(origin), conversion(earthCentred, plain)];
  const [longitude, latitude] = scale(origin, Math.PI / 180);
  const outward: Vec3 = [Math.cos(longitude), Math.sin(longitude), 0];
  const east: Vec3 = [-outward[1], outward[0], 0];
  const north = add(scale(outward, -Math.sin(latitude)), [0, 0, Math.cos(latitude)]);
  const up = add(scale(outward, Math.cos(latitude)), [0, 0, Math.sin(latitude)]);
  return ([x, y, z]) => toGeographic([scale(east, x), scale(north, y), scale(up, z)].reduce(add, centre));
}
