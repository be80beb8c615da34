import { encode } from 'fast-png';
import type { Job } from '../../core/job.ts';
import { getBlob } from '../../core/store.ts';
import { unionOf } from '../../geometry/bounds.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import type { UpAxis } from '../../geometry/frame.ts';
import type { LayerData } from '../../geometry/layer.ts';
import { loadMeshShape, type MeshData } from '../../geometry/mesh.ts';
import { cross, subtract, vectorAt } from '../../geometry/vector.ts';
import { cameraLines } from '../camera-lines.ts';
import { sampleCloud } from '../cloud-sample.ts';
import { PLAIN_COLORS } from '../colors.ts';
import { curveLines } from '../curve-lines.ts';
import { boundsToFrame } from '../framing.ts';
import { materialColors, meshColors } from '../mesh-colors.ts';
import { Canvas } from './canvas.ts';
import { drawVoxels } from './draw-voxels.ts';
import { brightnessOf, ParallelView } from './parallel-view.ts';

const [WIDTH, HEIGHT] = [1024, 768];
const MAX_POINTS = 4_000_000;

export interface PreviewItem {
  data: LayerData;
  colorBy?: string;
}

/** A PNG of the items from three quarters, drawn on the CPU so that it needs neither a display nor an adapter. */
export async function renderPreview(job: Job, items: PreviewItem[], up: UpAxis): Promise<Uint8Array> {
  const canvas = new Canvas(2 * WIDTH, 2 * HEIGHT);
  const view = new ParallelView(
    unionOf(items.flatMap(({ data }) => boundsToFrame(data) ?? [])),
    up,
    canvas.width,
    canvas.height,
  );
  for (const { data, colorBy } of items) {
    if (data.kind === 'mesh') await drawMesh(job, canvas, view, data, colorBy);
    else if (data.kind === 'cloud') await drawCloud(job, canvas, view, data, { colorBy, up });
    else if (data.kind === 'voxels') await drawVoxels(job, canvas, view, data, colorBy);
    else {
      const { positions, origin } = data.kind === 'curves' ? await curveLines(job.store, data) : cameraLines(data);
      const ends = view.projectInPlace(positions, origin);
      canvas.setColor(PLAIN_COLORS[data.kind]);
      for (let at = 0; at < ends.length; at += 6) canvas.line(ends, at, at + 3, 2);
    }
  }
  return encode({ width: WIDTH, height: HEIGHT, channels: 3, data: canvas.develop() });
}

async function drawMesh(
  job: Job,
  canvas: Canvas,
  view: ParallelView,
  data: MeshData,
  colorBy: string | undefined,
): Promise<void> {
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

async function drawCloud(
  job: Job,
  canvas: Canvas,
  view: ParallelView,
  cloud: CloudData,
  style: { colorBy?: string; up: UpAxis },
): Promise<void> {
  const { positions, origin, colors, spacing } = await sampleCloud(job, cloud, { ...style, maxPoints: MAX_POINTS });
  const points = view.projectInPlace(positions, origin);
  const side = Math.min(8, Math.max(2, Math.ceil(2.5 * spacing * view.pixelsPerUnit)));
  for (let at = 0; at < points.length; at += 3) {
    canvas.setColor(colors, at);
    canvas.square(points[at], points[at + 1], points[at + 2], side);
  }
}
