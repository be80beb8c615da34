// Where a TIFF's cells lie: by its tags, or by a world file beside it.
import type { GeoTIFFImage } from 'geotiff';
import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { type Axes, WORLD_AXES } from '../../geometry/grid-frame.ts';
import type { RasterGrid } from '../../geometry/raster/raster.ts';
import { dot, length, type Vec3, vec3 } from '../../geometry/vector.ts';
import { readCompanion } from '../cameras/project-files.ts';
import type { Place } from '../format.ts';
import { ignoreMissing } from '../georeference/prj-file.ts';
import { besidePath, stemOf } from '../io/paths.ts';

/** x and y of a step to the next column, of one to the next row, and of the first cell. */
type Transform = [number, number, number, number, number, number];

async function transformOfTags({ fileDirectory }: GeoTIFFImage): Promise<Transform | undefined> {
  const scale = await fileDirectory.loadValue('ModelPixelScale');
  const tie = await fileDirectory.loadValue('ModelTiepoint');
  if (scale && tie) return [scale[0], 0, 0, -scale[1], tie[3] - tie[0] * scale[0], tie[4] + tie[1] * scale[1]];
  const matrix = await fileDirectory.loadValue('ModelTransformation');
  return matrix && [matrix[0], matrix[4], matrix[1], matrix[5], matrix[3], matrix[7]];
}

async function transformOfWorldFile(job: Job, { files, path }: Place): Promise<Transform | undefined> {
  for (const extension of ['tfw', 'TFW', 'tifw', 'wld']) {
    const text = await readCompanion(job, files, besidePath(path, `${stemOf(path)}.${extension}`)).catch(ignoreMissing);
    const numbers = text?.replaceAll(',', '.').split(/\s+/).map(Number);
    if (numbers?.length === 6) return numbers as Transform;
  }
  return undefined;
}

export async function gridOfImage(
  job: Job,
  image: GeoTIFFImage,
  place: Place,
  isCellPoint: boolean,
): Promise<RasterGrid> {
  const tagged = await transformOfTags(image);
  const transform = tagged ?? (await transformOfWorldFile(job, place));
  if (!transform)
    throw new InputError('this is a TIFF image with no place on a map: it has no GeoTIFF tags and no .tfw file');
  const [acrossX, acrossY, downX, downY, x, y] = transform;
  const steps: Vec3[] = [
    [acrossX, acrossY, 0],
    [-downX, -downY, 0],
  ];
  const [width, height] = steps.map(length);
  if (!transform.every(Number.isFinite) || !(width * height > 0 && width * height < Infinity))
    throw new InputError('the size or the place of its cells is not a usable number');
  const [right, top] = steps.map((step) => vec3((axis) => step[axis] / length(step) + 0));
  if (Math.abs(dot(right, top)) > 1e-9) throw new InputError('its cells are sheared, and only rectangles are read');
  const inset = isCellPoint || !tagged ? 0.5 : 0;
  return {
    dims: [image.getWidth(), image.getHeight()],
    corner: [dot(right, [x, y, 0]) - inset * width, dot(top, [x, y, 0]) + inset * height],
    cellSize: [width, height],
    axes: [right, top, WORLD_AXES[2]] as Axes,
  };
}
