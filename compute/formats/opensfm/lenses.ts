import { InputError } from '../../core/errors.ts';
import { quoted } from '../../core/wording.ts';
import type { Lens } from '../../geometry/lens.ts';
import { faultOfLens, unsupportedLens } from '../cameras/checks.ts';

const PROJECTIONS = ['perspective', 'brown', 'radial', 'simple_radial', 'fisheye', 'fisheye_opencv'];

/** Why a camera's projection cannot be used, if it cannot. */
export function unsupportedProjection(camera: unknown): string | undefined {
  const type = String((camera as Record<string, unknown> | undefined)?.projection_type ?? 'perspective');
  return PROJECTIONS.includes(type) ? undefined : unsupportedLens(type, PROJECTIONS);
}

/** Focal lengths and the principal point are in units of the image's longer side, from its centre. */
export function lensOfCamera(id: string, camera: Record<string, unknown>): Lens {
  const type = String(camera.projection_type ?? 'perspective');
  const term = (name: string, otherwise = 0): number => {
    const value = name in camera ? camera[name] : otherwise;
    return typeof value === 'number' ? value : Number.NaN;
  };
  const [width, height] = [term('width'), term('height')];
  const side = Math.max(width, height);
  const lens: Lens = {
    width,
    height,
    fx: side * term('focal_x', term('focal')),
    fy: side * term('focal_y', term('focal')),
    cx: width / 2 + side * term('c_x'),
    cy: height / 2 + side * term('c_y'),
    radial: [term('k1'), term('k2'), term('k3')],
    rational: [0, 0, 0],
    tangential: [term('p1'), term('p2')],
    ...(type.startsWith('fisheye') && { fisheye: true }),
    ...(type === 'fisheye_opencv' && { radial8: term('k4') }),
  };
  const fault = faultOfLens(lens);
  if (fault) throw new InputError(`camera ${quoted(id)}: ${fault}`);
  return lens;
}
