import type { Job } from '../../core/job.ts';
import { getBlob } from '../../core/store.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import type { UpAxis } from '../../geometry/frame.ts';
import { loadMeshShape, type MeshData } from '../../geometry/mesh.ts';
import type { RasterData } from '../../geometry/raster/raster.ts';
import { cross, subtract, vectorAt } from '../../geometry/vector.ts';
import type { DrawnLines } from '../camera-lines.ts';
import { sampleCloud } from '../cloud-sample.ts';
import { PLAIN_COLORS, type Rgb } from '../colors.ts';
import { materialColors, meshColors } from '../mesh-colors.ts';
import { makeRelief } from '../relief.ts';
import type { Canvas } from './canvas.ts';
import { brightnessOf, type ParallelView } from './parallel-view.ts';

const MAX_POINTS = 4_000_000;
const RASTER_DETAIL = { pixels: 2 ** 20, cells: 2 ** 20 };

export interface Drawing {
  job: Job;
  canvas: Canvas;
  view: ParallelView;
  colorBy?: string;
  up: UpAxis;
}

export function drawLines({ canvas, view }: Drawing, { positions, origin }: DrawnLines, color: Rgb): void {
  const ends = view.projectInPlace(positions, origin);
  canvas.setColor(color);
  for (let at = 0; at < ends.length; at += 6) canvas.line(ends, at, at + 3, canvas.showsThrough ? 4 : 2);
}

export async function drawMesh({ job, canvas, view, colorBy }: Drawing, data: MeshData): Promise<void> {
  const { positions, indices, origin } = await loadMeshShape(job.store, data);
  const { colors } = await meshColors(job.store, data, colorBy);
  const palette = materialColors(data);
  const materials = data.triangleMaterials && (await getBlob(job.store, data.triangleMaterials, Uint16Array));
  const points = view.projectInPlace(positions, origin);
  for (let at = 0; at < indices.length; at += 3) {
    if (at % 3072 === 0) await job.advance('Drawing', at / indices.length);
    const [a, b, c] = [indices[at], indices[at + 1], indices[at + 2]];
    const corner = vectorAt(points, a);
    const brightness = brightnessOf(
      cross(subtract(vectorAt(points, b), corner), subtract(vectorAt(points, c), corner)),
    );
    canvas.setColor(colors ?? palette[materials?.[at / 3] ?? 0] ?? PLAIN_COLORS.mesh, colors ? 3 * a : 0, brightness);
    canvas.triangle(points, 3 * a, 3 * b, 3 * c);
  }
}

export async function drawCloud({ job, canvas, view, ...style }: Drawing, cloud: CloudData): Promise<void> {
  const { positions, origin, colors, spacing } = await sampleCloud(job, cloud, { ...style, maxPoints: MAX_POINTS });
  const points = view.projectInPlace(positions, origin);
  const side = Math.min(8, Math.max(2, Math.ceil(2.5 * spacing * view.pixelsPerUnit)));
  for (let at = 0; at < points.length; at += 3) {
    canvas.setColor(colors, at);
    canvas.square(points[at], points[at + 1], points[at + 2], side);
  }
}

export async function drawRaster({ job, canvas, view, colorBy }: Drawing, raster: RasterData): Promise<void> {
  const { origin, positions, uvs, indices, pixels, size } = await makeRelief(job, raster, colorBy, RASTER_DETAIL);
  const points = view.projectInPlace(positions, origin);
  for (let at = 0; at < indices.length; at += 3) {
    const [a, b, c] = [indices[at], indices[at + 1], indices[at + 2]];
    const [x, y] = size.map((side, axis) =>
      Math.floor((side * (uvs[2 * a + axis] + uvs[2 * b + axis] + uvs[2 * c + axis])) / 3),
    );
    const pixel = 4 * (y * size[0] + x);
    canvas.setColor(pixels, pixel);
    if (pixels[pixel + 3] > 0) canvas.triangle(points, 3 * a, 3 * b, 3 * c);
  }
}
