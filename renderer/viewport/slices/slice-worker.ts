// Draws slices away from the interface's thread, so that stepping through a large scan never holds that up.
import { expose, transfer } from 'comlink';
import { getBlob, type StoreReader } from '../../../compute/core/store.ts';
import type { Rgb } from '../../../compute/display/colors.ts';
import { type GreyWindow, greyPixels, spreadOf } from '../../../compute/display/slices/grey-window.ts';
import { GridSampler } from '../../../compute/display/slices/grid-sampler.ts';
import {
  curveTrace,
  labelOutlines,
  meshOutline,
  type SlicedMesh,
} from '../../../compute/display/slices/slice-lines.ts';
import type { Pixel } from '../../../compute/display/slices/slice-screen.ts';
import type { Attribute } from '../../../compute/geometry/attribute.ts';
import { type CurveData, loadCurves } from '../../../compute/geometry/curves.ts';
import type { GridFrame } from '../../../compute/geometry/grid-frame.ts';
import type { MeshData } from '../../../compute/geometry/mesh.ts';
import type { VoxelData } from '../../../compute/geometry/voxel-grid.ts';
import { labelColor } from '../../../compute/geometry/voxel-labels.ts';

export interface GreySlice {
  grid: VoxelData;
  attribute: Attribute;
  slice: GridFrame;
  window: GreyWindow;
}

export interface Overlay {
  data: VoxelData | MeshData | CurveData;
  /** The slice in this layer's coordinates. */
  slice: GridFrame;
  color: Rgb;
  /** With a `range`, the voxels whose values lie in it are coloured. Without one, the values are labels. */
  attribute?: Attribute;
  range?: [number, number];
}

export interface SliceScene {
  /** In device pixels. */
  size: Pixel;
  /** From the slice's grid coordinates to device pixels. */
  matrix: number[];
  lineWidth: number;
  scan?: GreySlice;
  overlays: Overlay[];
  maskOpacity: number;
}

/** The editor has the port to the store, and passes on what the worker reads. */
export type ReadBytes = (blob: string, offset: number, length: number) => Promise<Uint8Array>;

/** A mask with more edges than this in a slice is speckle, whose outline would hide the scan and be slow to draw. */
const MOST_EDGES = 20_000;

type Context = OffscreenCanvasRenderingContext2D;

/** `willReadFrequently` keeps a canvas on this thread's CPU, and out of the queue of the 3D view's frames. */
function contextOf(width: number, height: number): Context {
  return new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true }) as Context;
}

function drawPixels(
  context: Context,
  pixels: Uint8ClampedArray<ArrayBuffer>,
  { dims: [width, height] }: GridFrame,
): void {
  const source = contextOf(width, height);
  source.putImageData(new ImageData(pixels, width, height), 0, 0);
  context.drawImage(source.canvas, 0, 0);
}

/** The colour of each label of a mask, or of each value in its range. */
function paletteOf({ attribute, range, color }: Overlay, { materials = [] }: VoxelData): (value: number) => Rgb {
  const colors = new Map(materials.map((material) => [material.label, labelColor(material)]));
  return (label) => (attribute && !range ? (colors.get(label) ?? labelColor({ label })) : color);
}

function maskPixels(
  values: Float32Array,
  { range }: Overlay,
  colorOf: (value: number) => Rgb,
): Uint8ClampedArray<ArrayBuffer> {
  const pixels = new Uint8ClampedArray(4 * values.length);
  const [least, greatest] = (range ?? [-Infinity, Infinity]).map(Math.fround);
  for (let at = 0; at < values.length; at++) {
    if (!(values[at] >= least && values[at] <= greatest)) continue;
    pixels.set(colorOf(values[at]), 4 * at);
    pixels[4 * at + 3] = 255;
  }
  return pixels;
}

function pathOf(segments: number[], toPixels: DOMMatrix): Path2D {
  const [inSlice, path] = [new Path2D(), new Path2D()];
  for (let at = 0; at < segments.length; at += 4) {
    inSlice.moveTo(segments[at], segments[at + 1]);
    inSlice.lineTo(segments[at + 2], segments[at + 3]);
  }
  path.addPath(inSlice, toPixels);
  return path;
}

export class SlicePainter {
  private readonly store: StoreReader;
  private readonly sampler: GridSampler;
  /** The meshes of the last scene, by the names of their arrays. */
  private readonly meshes = new Map<string, Promise<Omit<SlicedMesh, 'origin'>>>();

  constructor(readBytes: ReadBytes) {
    this.store = {
      read: async (blob, offset, { buffer, byteOffset, byteLength }) =>
        new Uint8Array(buffer, byteOffset, byteLength).set(await readBytes(blob, offset, byteLength)),
    };
    this.sampler = new GridSampler(this.store);
  }

  /** The view's picture, and the scan's value at each voxel of the slice. */
  async draw({
    size,
    matrix,
    lineWidth,
    scan,
    overlays,
    maskOpacity,
  }: SliceScene): Promise<{ picture: ImageBitmap; values?: Float32Array }> {
    const context = contextOf(...size);
    const toPixels = new DOMMatrix(matrix);
    const values = scan && (await this.sampler.sample(scan.grid, scan.attribute, scan.slice));
    context.setTransform(toPixels);
    if (values) drawPixels(context, greyPixels(values, scan.window), scan.slice);
    Object.assign(context, { imageSmoothingEnabled: false, globalAlpha: maskOpacity, lineWidth });
    const lines: [number[], Rgb][] = [];
    for (const overlay of overlays) {
      const { data, attribute, slice, color } = overlay;
      if (data.kind === 'mesh') lines.push([meshOutline(await this.meshOf(data), slice), color]);
      else if (data.kind === 'curves') lines.push([curveTrace(await loadCurves(this.store, data), slice), color]);
      else {
        const [labels, colorOf] = [await this.sampler.sample(data, attribute, slice), paletteOf(overlay, data)];
        drawPixels(context, maskPixels(labels, overlay, colorOf), slice);
        for (const [label, segments] of overlay.range ? [] : labelOutlines(labels, slice))
          if (segments.length <= 4 * MOST_EDGES) lines.unshift([segments, colorOf(label)]);
      }
    }
    context.resetTransform();
    for (const [segments, color] of lines)
      Object.assign(context, { globalAlpha: 1, strokeStyle: `rgb(${color})` }).stroke(pathOf(segments, toPixels));
    const shown = overlays.flatMap(({ data }) => (data.kind === 'mesh' ? [keyOf(data)] : []));
    for (const key of this.meshes.keys()) if (!shown.includes(key)) this.meshes.delete(key);
    const picture = context.canvas.transferToImageBitmap();
    return transfer({ picture, values }, [picture]);
  }

  /** A slice with one pixel for each voxel, for the 3D view. */
  async texture({ grid, attribute, slice, window }: GreySlice): Promise<Uint8ClampedArray> {
    const pixels = greyPixels(await this.sampler.sample(grid, attribute, slice), window);
    return transfer(pixels, [pixels.buffer]);
  }

  spread(attribute: Attribute): ReturnType<typeof spreadOf> {
    return spreadOf(this.store, attribute);
  }

  private async meshOf(mesh: MeshData): Promise<SlicedMesh> {
    const load = async (): Promise<Omit<SlicedMesh, 'origin'>> => ({
      positions: await getBlob(this.store, mesh.positions, Float32Array),
      indices: await getBlob(this.store, mesh.indices, Uint32Array),
    });
    const arrays = this.meshes.get(keyOf(mesh)) ?? load();
    this.meshes.set(keyOf(mesh), arrays);
    return { origin: mesh.origin, ...(await arrays) };
  }
}

function keyOf({ positions, indices }: MeshData): string {
  return `${positions.blob} ${indices.blob}`;
}

expose(SlicePainter);
