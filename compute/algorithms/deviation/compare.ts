import { InputError } from '../../core/errors.ts';
import { BlobWriter } from '../../core/store.ts';
import { counted } from '../../core/wording.ts';
import { DISTANCE, withAttribute } from '../../geometry/attribute.ts';
import { transformed, unionOf, workingScale } from '../../geometry/bounds.ts';
import { CHUNK_POINTS, type Chunk, type CloudData, readChunkPositions } from '../../geometry/cloud/cloud.ts';
import { readExactPoints } from '../../geometry/cloud/exact-points.ts';
import { axisOf } from '../../geometry/cloud/point-fields.ts';
import type { Surface } from '../../geometry/distance/closest-point.ts';
import { sampleSurface } from '../../geometry/distance/surface-samples.ts';
import { loadCoordinates, loadMeshShape, type MeshData } from '../../geometry/mesh.ts';
import type { Report } from '../../geometry/report.ts';
import { subtract } from '../../geometry/vector.ts';
import type { ComputeContext, Computed } from '../context.ts';
import { NearestTriangles } from '../spatial/nearest-triangles.ts';
import { CloudReference } from './cloud-reference.ts';
import { outwardTriangles } from './mesh-sides.ts';
import { measureOneSide, measurePoints, type OneSide } from './one-side.ts';
import { type DeviationOptions, summarize } from './summary.ts';
import { DistanceTally } from './tally.ts';

type Shape = MeshData | CloudData;
type CompareOptions = DeviationOptions & { samples: number };

/** The distance of each point or vertex, and the tallies of those and of a mesh's samples. */
interface Measured {
  column: BlobWriter;
  own: DistanceTally;
  samples?: DistanceTally;
  /** In place of the figures of one way. */
  report?: Report;
}

/** Gives `measured` the attribute `distance`, from a mesh or from the surface that a cloud samples. */
export async function compareShapes(
  context: ComputeContext,
  measured: Shape,
  reference: Shape,
  options: CompareOptions,
): Promise<Computed> {
  if (!measured.bounds) throw new InputError('the cloud has no points');
  const { column, own, samples, report } =
    reference.kind === 'mesh'
      ? await compareToMesh(
          context,
          measured,
          reference,
          workingScale(unionOf([measured.bounds, reference.bounds])),
          options,
        )
      : await compareToCloud(context, measured, reference, options);
  if (own.count === 0)
    throw new InputError('it lies wholly beside the reference, so no distance has a sign; align the two first');
  if (own.missing > 0)
    context.job.warn(`no distance for ${counted(own.missing, 'point')} beside the reference or over a gap in it`);
  const tally = samples?.count ? samples : own;
  const [lowest, highest] = [Math.min(own.lowest, tally.lowest), Math.max(own.highest, tally.highest)];
  const { signedMean, meanSquare } = tally;
  const standardDeviation = Math.sqrt(Math.max(0, meanSquare - signedMean ** 2));
  const { diverging, plots } = summarize(tally, options, tally === own ? 'Points' : 'Area');
  const attributes = withAttribute(measured.attributes, {
    name: DISTANCE,
    type: 'float32',
    components: 1,
    values: column.ref,
    range: [options.signed ? own.lowest : 0, own.highest],
    ...(diverging && { diverging }),
  });
  return {
    data: { ...measured, attributes },
    report: {
      ...(options.tolerance && { withinTolerance: tally.within / tally.count }),
      ...(report ?? { hausdorff: Math.max(highest, -lowest), mean: tally.mean, rms: Math.sqrt(meanSquare) }),
      ...(options.signed && { lowest, highest, signedMean, standardDeviation }),
      ...(own.missing > 0 && { noData: own.missing }),
    },
    plots,
  };
}

/**
 * Distances to the nearest triangle of the reference, through a BVH: both ways for a mesh, from its vertices and from
 * samples on each side, and one way for a cloud, since the gaps between its points are no fault of the mesh. Each
 * point costs about the logarithm of the triangles. Both are measured about the reference's origin, times `scale`.
 */
async function compareToMesh(
  context: ComputeContext,
  measured: Shape,
  reference: MeshData,
  scale: number,
  { samples, signed = false, tolerance }: CompareOptions,
): Promise<Measured> {
  const { job, clock, gpu, up } = context;
  const loadSurface = async (data: MeshData, isOriented: boolean): Promise<Surface> => {
    const mesh = await loadMeshShape(job.store, data);
    const indices = isOriented ? await outwardTriangles(job, mesh, axisOf(up)) : mesh.indices;
    return { positions: transformed(mesh.positions, scale, subtract(data.origin, reference.origin)), indices };
  };
  const unscaled = (distances: Float32Array): Float32Array => distances.map((distance) => distance / scale);
  const surface = await loadSurface(reference, signed);
  if (measured.kind === 'cloud') {
    const search = await clock.time('index', () => new NearestTriangles(job, gpu, surface));
    return measureCloud(context, measured, tolerance, async (chunk) => {
      const positions = await readChunkPositions(job.store, measured, chunk);
      const points = transformed(positions, scale, subtract(chunk.origin, reference.origin));
      const advance = (fraction: number): Promise<void> =>
        job.advance('Measuring', (chunk.first + fraction * chunk.count) / measured.pointCount);
      return unscaled((await measurePoints(points, search, signed, advance)).distances);
    });
  }

  const sides: OneSide[] = [];
  const own = await loadSurface(measured, false);
  for (const [from, to] of [
    [own, surface],
    [surface, own],
  ]) {
    const search = await clock.time('index', () => new NearestTriangles(job, gpu, to));
    const advance = (fraction: number): Promise<void> => job.advance('Measuring', (sides.length + fraction) / 2);
    sides.push(
      await clock.time('measure', () => measureOneSide(from, search, samples, signed && from === own, advance)),
    );
    search.release();
  }
  const [forward, backward] = sides;
  const [column, distances] = [await BlobWriter.create(job.store), unscaled(forward.vertexDistances)];
  await column.append(distances);
  return {
    column,
    own: new DistanceTally(tolerance, distances.length).add(distances),
    samples: new DistanceTally(tolerance, samples).add(unscaled(forward.sampleDistances)),
    report: {
      hausdorff: Math.max(forward.greatest, backward.greatest) / scale,
      mean: (forward.mean + backward.mean) / 2 / scale,
      rms: Math.sqrt((forward.meanSquare + backward.meanSquare) / 2) / scale,
      farthestFromReference: forward.greatest / scale,
      farthestFromMeasured: backward.greatest / scale,
    },
  };
}

/** One way: a cloud has no surface of its own between its points for the reference to be far from. */
async function compareToCloud(
  context: ComputeContext,
  measured: Shape,
  cloud: CloudData,
  { samples: sampleCount, signed = false, tolerance }: CompareOptions,
): Promise<Measured> {
  const { job, clock } = context;
  const reference = await clock.time('index', () => CloudReference.create(context, cloud, signed));
  if (measured.kind === 'cloud')
    return measureCloud(context, measured, tolerance, async (chunk) =>
      reference.distancesOf(await readExactPoints(job.store, measured, chunk), chunk.first / measured.pointCount),
    );
  const { points } = sampleSurface(await loadMeshShape(job.store, measured), sampleCount);
  const all = [
    await loadCoordinates(job.store, measured),
    Float64Array.from(points, (value, at) => value + measured.origin[at % 3]),
  ];
  const column = await BlobWriter.create(job.store);
  const [own, samples] = all.map(({ length }) => new DistanceTally(tolerance, length / 3));
  for (const [index, places] of all.entries()) {
    for (let at = 0; at < places.length; at += 3 * CHUNK_POINTS) {
      const run = places.subarray(at, at + 3 * CHUNK_POINTS);
      const distances = await clock.time('measure', () => reference.distancesOf(run, (index + at / places.length) / 2));
      [own, samples][index].add(distances);
      if (index === 0) await column.append(distances);
    }
  }
  return { column, own, samples };
}

async function measureCloud(
  { job, clock }: ComputeContext,
  cloud: CloudData,
  tolerance: number | undefined,
  measure: (chunk: Chunk) => Promise<Float32Array>,
): Promise<Measured> {
  await job.store.needRoom(4 * cloud.pointCount);
  const [column, own] = [await BlobWriter.create(job.store), new DistanceTally(tolerance, cloud.pointCount)];
  for (const chunk of cloud.chunks) {
    const distances = await clock.time('measure', () => measure(chunk));
    own.add(distances);
    await column.append(distances);
  }
  return { column, own };
}
