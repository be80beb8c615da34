import { type GridFrame, worldToGrid } from '../../geometry/grid-frame.ts';
import { subtract, type Vec3 } from '../../geometry/vector.ts';
import { interpolated, type ScalarVolume } from '../segmentation/scalar-volume.ts';
import { pointOn, type Station } from './stations.ts';

/** A scan, or a mask as ones and zeros. */
export type VesselValues = Pick<ScalarVolume, 'at'> & { frame: GridFrame };

/** Fills `into` with `side` by `side` values, `pitch` apart and centred on a station, in its plane. */
export function samplePlane(
  field: VesselValues,
  station: Station,
  side: number,
  pitch: number,
  into: Float32Array,
): Float32Array {
  const first = (-pitch * (side - 1)) / 2;
  const inGrid = (u: number, v: number): Vec3 => worldToGrid(field.frame, pointOn(station, first + u, first + v));
  const corner = inGrid(0, 0);
  const [[x, y, z], [ux, uy, uz], [vx, vy, vz]] = [
    corner,
    subtract(inGrid(pitch, 0), corner),
    subtract(inGrid(0, pitch), corner),
  ];
  for (let v = 0, at = 0; v < side; v++)
    for (let u = 0; u < side; u++)
      into[at++] = interpolated(field, x + u * ux + v * vx, y + u * uy + v * vy, z + u * uz + v * vz);
  return into;
}
