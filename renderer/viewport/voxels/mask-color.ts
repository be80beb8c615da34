import { PLAIN_COLORS, type Rgb } from '../../../compute/display/colors.ts';
import type { Layer } from '../../../compute/geometry/layer.ts';

/** The colour of a grid that is not coloured by an attribute. Its style may give one, as "#rrggbb". */
export function maskColorOf(style: Layer['style']): Rgb {
  const channels = /^#([\da-f]{2})([\da-f]{2})([\da-f]{2})$/i.exec(String(style?.color))?.slice(1);
  return channels ? (channels.map((hex) => Number.parseInt(hex, 16)) as Rgb) : PLAIN_COLORS.voxels;
}
