// How every kind of data is shown.

import type { Job } from '../core/job.ts';
import { COLOR, DISTANCE } from '../geometry/attribute.ts';
import { type Bounds, boundsOfPoints } from '../geometry/bounds.ts';
import {
  attributesOf,
  boundsOf,
  type DataOfKind,
  type Layer,
  type LayerData,
  type LayerKind,
} from '../geometry/layer.ts';
import { add } from '../geometry/vector.ts';
import { MATERIAL } from '../geometry/voxel-grid.ts';
import { scalarsOf } from '../geometry/voxel-scalars.ts';
import { cameraLines } from './camera-lines.ts';
import { mainBoundsOf } from './cloud-sample.ts';
import { PLAIN_COLORS } from './colors.ts';
import { curveLines } from './curve-lines.ts';
import { type DisplayCopy, type DisplayStyle, makeCloudCopy, makeRasterCopy } from './display-copy.ts';
import { makeMeshCopy } from './mesh-copy.ts';
import { type Drawing, drawCloud, drawLines, drawMesh, drawRaster } from './preview/draw.ts';
import { drawVoxels } from './preview/draw-voxels.ts';

interface KindDisplay<Data extends LayerData> {
  /** What a view has to take in, where that is not the bounds. */
  framed?(data: Data): Bounds | null;
  /** What new data is coloured by, given the name of its own colours if it has any. */
  colorBy?(data: Data, own: string | undefined): string | undefined;
  /** How new data is first drawn. */
  style?(data: Data): Layer['style'];
  /** Absent where the viewport draws the data as it is stored. */
  copy?(job: Job, data: Data, style: DisplayStyle): Promise<DisplayCopy>;
  /** Into a PNG preview. */
  draw(drawing: Drawing, data: Data): Promise<void> | void;
}

const DISPLAYS: { [Kind in LayerKind]: KindDisplay<DataOfKind<Kind>> } = {
  mesh: {
    colorBy: ({ materials }, own) => (materials?.some(({ textures }) => textures.color) ? undefined : own),
    copy: makeMeshCopy,
    draw: drawMesh,
  },
  cloud: { framed: (cloud) => cloud.bounds && mainBoundsOf(cloud), copy: makeCloudCopy, draw: drawCloud },
  voxels: {
    colorBy: ({ attributes }, own) =>
      own ?? attributes?.find(({ name }) => [MATERIAL, 'intensity'].includes(name))?.name,
    // A distance field opens cut through its middle, since from outside it is only a box.
    style: (grid) => (scalarsOf(grid)?.name === DISTANCE ? { slice: 'z', sliceAt: 0.5 } : undefined),
    draw: drawVoxels,
  },
  cameras: {
    framed(set) {
      const { origin, positions } = cameraLines(set);
      const { min, max } = boundsOfPoints(positions);
      return { min: add(min, origin), max: add(max, origin) };
    },
    draw: (drawing, set) => drawLines(drawing, cameraLines(set), PLAIN_COLORS.cameras),
  },
  curves: {
    draw: async (drawing, curves) =>
      drawLines(drawing, await curveLines(drawing.job.store, curves), PLAIN_COLORS.curves),
  },
  raster: { colorBy: ({ attributes }) => attributes[0].name, copy: makeRasterCopy, draw: drawRaster },
};

export function displayOf({ kind }: LayerData): KindDisplay<LayerData> {
  return DISPLAYS[kind];
}

/** What a view has to take in to show the data. */
export function boundsToFrame(data: LayerData): Bounds | null {
  return displayOf(data).framed?.(data) ?? boundsOf(data);
}

/** What to colour new data by: usually its own colours, unless they are all black. */
export function defaultColorOf(data: LayerData): string | undefined {
  const { colorBy = (_, own) => own } = displayOf(data);
  return colorBy(data, attributesOf(data).find(({ name, range }) => name === COLOR && range[1] > 0)?.name);
}

/** What to colour a tool's result by: the attribute that the tool names, if the result has it. */
export function colorOfResult(data: LayerData, named: string | undefined): string | undefined {
  return attributesOf(data).find(({ name }) => name === named)?.name ?? defaultColorOf(data);
}
