// Lines and dots that keep their size on the screen.
import { CanvasTexture, Points, PointsMaterial } from 'three';
import { LineMaterial } from 'three/addons/lines/LineMaterial.js';
import { LineSegments2 } from 'three/addons/lines/LineSegments2.js';
import { LineSegmentsGeometry } from 'three/addons/lines/LineSegmentsGeometry.js';
import type { Rgb } from '../../../compute/display/colors.ts';
import { colorOf, geometryOf } from '../layer-object.ts';

export type Dots = Points<ReturnType<typeof geometryOf>, PointsMaterial>;
export type ScreenShape = LineSegments2 | Dots;

/** Being transparent puts a mark after every surface, and lets `renderOrder` alone decide between marks. */
const OVER_SURFACES = { transparent: true, depthTest: false, depthWrite: false };
const DISC_SIDE = 64;

/** `ends` has two points for each segment, and `colors` three bytes for each of those, unless it is one colour. */
export function wideLines(ends: Float32Array, colors: Uint8Array | Rgb, width: number): LineSegments2 {
  const geometry = new LineSegmentsGeometry().setPositions(ends);
  const vertexColors = colors instanceof Uint8Array;
  if (vertexColors) geometry.setColors(Float32Array.from(colors, (value) => value / 255));
  const color = vertexColors ? 0xffffff : colorOf(colors);
  const lines = new LineSegments2(
    geometry,
    new LineMaterial({ ...OVER_SURFACES, color, vertexColors, linewidth: width }),
  );
  lines.frustumCulled = false;
  return lines;
}

function discTexture(): CanvasTexture<OffscreenCanvas> {
  const canvas = new OffscreenCanvas(DISC_SIDE, DISC_SIDE);
  const context = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D;
  Object.assign(context, { fillStyle: '#fff', strokeStyle: '#111', lineWidth: 9 });
  context.arc(DISC_SIDE / 2, DISC_SIDE / 2, DISC_SIDE / 2 - 6, 0, 2 * Math.PI);
  context.fill();
  context.stroke();
  return new CanvasTexture(canvas);
}

/** Discs with a dark rim. */
export function dots(positions: Float32Array, colors: Uint8Array, size: number): Dots {
  const settings = {
    ...OVER_SURFACES,
    size,
    sizeAttenuation: false,
    vertexColors: true,
    alphaTest: 0.1,
    map: discTexture(),
  };
  const points = new Points(geometryOf(positions, colors), new PointsMaterial(settings));
  points.frustumCulled = false;
  return points;
}

export function disposeShape({ geometry, material }: ScreenShape): void {
  geometry.dispose();
  material.dispose();
  if ('map' in material) material.map?.dispose();
}
