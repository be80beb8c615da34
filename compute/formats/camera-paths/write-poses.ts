import type { Job } from '../../core/job.ts';
import { type CameraData, quaternionOfRotation } from '../../geometry/camera.ts';
import type { Vec3 } from '../../geometry/vector.ts';
import type { Destination } from '../format.ts';
import { appendText, textCell } from '../text/write-text.ts';

const HEADER = 'name,x,y,z,heading,pitch,roll,qw,qx,qy,qz,focal_pixels,width,height';

/** A row for each camera. The quaternion turns the world into the camera's axes, as in COLMAP. */
export function writePoses(_: Job, { cameras, lenses }: CameraData, { sink, up = 'z' }: Destination): Promise<void> {
  const eastNorthUp = ([x, y, z]: Vec3): Vec3 => (up === 'z' ? [x, y, z] : [x, -z, y]);
  const rows = cameras.map(({ name, centre, rotation, lens }) => {
    const [right, down, [east, north, rise]] = rotation.map(eastNorthUp);
    const level = Math.hypot(east, north);
    // Straight down or up, heading and roll are one turn, and the heading takes it all.
    const isVertical = level < 1e-9;
    const heading = isVertical ? Math.atan2(-right[1], right[0]) : Math.atan2(east, north);
    const roll = isVertical ? 0 : Math.atan2(-right[2], -down[2]);
    const degrees = [(heading + 2 * Math.PI) % (2 * Math.PI), Math.atan2(rise, level), roll].map((angle) =>
      Number(((angle * 180) / Math.PI).toFixed(6)),
    );
    const { fx, width, height } = lenses[lens];
    return [textCell(name), ...centre, ...degrees, ...quaternionOfRotation(rotation), fx, width, height].join(',');
  });
  return appendText(sink, `${[HEADER, ...rows].join('\n')}\n`);
}
