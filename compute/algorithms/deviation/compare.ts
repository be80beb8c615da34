import { InputError } from '../../core/errors.ts';
import { type BlobRef, BlobWriter, putBlob } from '../../core/store.ts';
import { type Attribute, DISTANCE, withAttribute } from '../../geometry/attribute.ts';
import { transformed, unionOf, workingScale } from '../../geometry/bounds.ts';
import { type CloudData, readChunkPositions } from '../../geometry/cloud/cloud.ts';
import type { Surface } from '../../geometry/distance/closest-point.ts';
import { loadMeshShape, type MeshData } from '../../geometry/mesh.ts';
import { subtract, type Vec3 } from '../../geometry/vector.ts';
import type { ComputeContext, Computed } from '../context.ts';
import { distancesTo, NearestTriangles } from '../spatial/nearest-triangles.ts';
import { measureOneSide, type OneSide } from './one-side.ts';
import { Tally } from './tally.ts';

/** Both inputs are measured about the reference's origin, in working units. */
interface WorkingFrame {
  origin: Vec3;
  scale: number;
}

/**
 * Distances to the nearest triangle of the reference, through a BVH: both ways for a mesh, from its vertices and from
 * `samples` points on each side, and one way for a cloud. Each point costs about the logarithm of the triangles.
 */
export async function compareToMesh(
  context: ComputeContext,
  measured: MeshData | CloudData,
  reference: MeshData,
  samples: number,
): Promise<Computed> {
  if (!measured.bounds) throw new InputError('the cloud has no points');
  const frame = { origin: reference.origin, scale: workingScale(unionOf([measured.bounds, reference.bounds])) };
  const surface = await loadSurface(context, reference, frame);
  if (measured.kind === 'cloud') return compareCloud(context, measured, surface, frame);

  const { job, clock, gpu } = context;
  const sides: OneSide[] = [];
  const own = await loadSurface(context, measured, frame);
  for (const [from, to] of [
    [own, surface],
    [surface, own],
  ]) {
    const search = await clock.time('index', () => new NearestTriangles(job, gpu, to));
    const advance = (fraction: number): Promise<void> => job.advance('Measuring', (sides.length + fraction) / 2);
    sides.push(await clock.time('measure', () => measureOneSide(from, search, samples, advance)));
    search.release();
  }
  const [forward, backward] = sides;
  const { scale } = frame;
  const distances = forward.vertexDistances.map((distance) => distance / scale);
  const attribute = distanceAttribute(await putBlob(job.store, distances), new Tally().add(distances));
  return {
    data: { ...measured, attributes: withAttribute(measured.attributes, attribute) },
    report: {
      hausdorff: Math.max(forward.greatest, backward.greatest) / scale,
      mean: (forward.mean + backward.mean) / 2 / scale,
      rms: Math.sqrt((forward.meanSquare + backward.meanSquare) / 2) / scale,
      farthestFromReference: forward.greatest / scale,
      farthestFromMeasured: backward.greatest / scale,
    },
  };
}

async function loadSurface({ job }: ComputeContext, data: MeshData, { origin, scale }: WorkingFrame): Promise<Surface> {
  const { positions, indices } = await loadMeshShape(job.store, data);
  return { positions: transformed(positions, scale, subtract(data.origin, origin)), indices };
}

/** One-sided: the gaps between a cloud's points are no fault of the mesh. */
async function compareCloud(
  { job, clock, gpu }: ComputeContext,
  cloud: CloudData,
  surface: Surface,
  { origin, scale }: WorkingFrame,
): Promise<Computed> {
  const search = await clock.time('index', () => new NearestTriangles(job, gpu, surface));
  const column = await BlobWriter.create(job.store);
  const tally = new Tally();
  for (const chunk of cloud.chunks) {
    const points = transformed(
      await readChunkPositions(job.store, cloud, chunk),
      scale,
      subtract(chunk.origin, origin),
    );
    const advance = (fraction: number): Promise<void> =>
      job.advance('Measuring', (chunk.first + fraction * chunk.count) / cloud.pointCount);
    const nearest = await clock.time('measure', () => search.find(points, advance));
    const distances = distancesTo(surface, points, nearest).map((distance) => distance / scale);
    tally.add(distances);
    await column.append(distances);
  }
  return {
    data: { ...cloud, attributes: withAttribute(cloud.attributes, distanceAttribute(column.ref, tally)) },
    report: { hausdorff: tally.greatest, mean: tally.mean, rms: Math.sqrt(tally.meanSquare) },
  };
}

function distanceAttribute(values: BlobRef, { greatest }: Tally): Attribute {
  return { name: DISTANCE, type: 'float32', components: 1, values, range: [0, greatest] };
}
