import { PLAIN_COLORS, type Rgb } from '../../compute/display/colors.ts';
import type { Layer } from '../../compute/geometry/layer.ts';

/** The one colour that a layer's style gives it, as "#rrggbb", if any. */
export function flatColorOf(style: Layer['style']): Rgb | undefined {
  const channels = /^#([\da-f]{2})([\da-f]{2})([\da-f]{2})$/i.exec(String(style?.color))?.slice(1);
  return channels?.map((hex) => Number.parseInt(hex, 16)) as Rgb | undefined;
}

/** The colour of a grid that is not coloured by an attribute. */
export function maskColorOf(style: Layer['style']): Rgb {
  return flatColorOf(style) ?? PLAIN_COLORS.voxels;
}
