// Every tool gives the same answer for a seeded copy of its input that is turned, reordered or holds everything twice,
// and is moved and rescaled besides.

import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { elementBytes, readColumn } from '../../compute/geometry/attribute.ts';
import { boundsOfPoints } from '../../compute/geometry/bounds.ts';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { transposed } from '../../compute/geometry/camera.ts';
import { readExactPoints } from '../../compute/geometry/cloud/exact-points.ts';
import { buildCloudFromColumns } from '../../compute/geometry/cloud/from-columns.ts';
import { loadCurves } from '../../compute/geometry/curves.ts';
import { gridToWorld } from '../../compute/geometry/grid-frame.ts';
import { reportOf } from '../../compute/geometry/layer.ts';
import { loadCoordinates, loadMesh } from '../../compute/geometry/mesh.ts';
import { moveData } from '../../compute/geometry/motion/move-data.ts';
import { moved, movedTriples, rotationOfDegrees, turned } from '../../compute/geometry/motion/similarity.ts';
import { gather } from '../../compute/geometry/reorder.ts';
import { unpackMask } from '../../compute/geometry/voxel-dense.ts';
import { TOOLS } from '../../compute/tools/registry.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { tasksInPlace } from '../../compute/tools/tasks.ts';
import { MemoryJob } from '../fuzz/memory.ts';
import { cloudOf, FRAMES } from '../fuzz/models.ts';
import { inputsOf, PHOTOS, settingsOf, typicalInput } from '../fuzz/tool-cases.ts';
import { GPUS } from '../support/backends.ts';
import { isOfWork, powerOf } from '../support/figures.ts';
import { groundSite } from '../support/ground-site.ts';
import { pebble } from '../support/part-scans.ts';
import { cellPoints } from '../support/rasters.ts';

const [RESOLUTION, SAMPLES] = [48, 10_000];
/** Half a voxel is much of what they report, so they run at their default resolution. */
const BY_DEFAULT = ['cut', 'centre-line'];
/**
 * A figure may differ by this fraction of itself, or of a tenth of the model's size to its power; and the result's
 * place by this fraction of that size.
 */
const EXACT = 0.002;
/** For a result that goes by a grid along the axes, by samples, or by the order of the elements. */
const DISCRETE = 0.06;
const DISCRETE_TOOLS = [
  ...['raster', 'reconstruct', 'volume'],
  ...['voxelize', 'surface', 'boolean', 'carve', 'sweep', 'cut', 'offset', 'hollow', 'thickness', 'distance'],
  ...[
    'ground',
    'skeleton',
    'centre-line',
    'decimate',
    'remesh',
    'compare',
    'sample',
    'subsample',
    'isoptic',
    'coverage',
  ],
  ...['occlusion', 'colorize', 'drill'],
];
/** Their cells and levels lie at multiples of a length, so they are moved by whole ones. */
const ON_LATTICE = ['raster', 'contours', 'volume'];
/** Their settings name the axes, or their results start from one, so they are turned by quarters about the vertical. */
const ALONG_AXES = [...ON_LATTICE, 'ground', 'crop', 'solid-angle-slice', 'camera-path', 'transform'];

/** Counts of elements, which follow a grid's angle and any repeats. */
const TALLIES = /[vV]oxels$|^voxelSize$|[tT]riangles$|[pP]oints$|^(vertices|nodes|chunks|passes|batches)$/;
const OF_REPEATS = /^(ground|seen|unseen|colored|pointViews|projected|removed|selected|undetermined|hidden)$|Removed$/;
/** They describe a mesh as it is stored, so its repeated faces count. */
const AS_STORED = { health: /./, sample: /area|spacing/, coverage: /rea$/ };

/** A ball has no ground to find. */
const SITE = groundSite({ side: 80, density: 0.6 }).points.map((value) => value / 80);

const POINTS = ['corners', 'at', 'from', 'to', 'outline', 'pivot', 'min', 'max'];
const STEPS = ['move', 'shift'];
const LENGTHS = [
  'edge',
  'cell',
  'interval',
  'diameter',
  'radius',
  'depth',
  'distance',
  'wall',
  'spacing',
  'step',
  'tolerance',
];
const DIRECTIONS = { section: { normal: [0, 0, 1] }, cut: { normal: [0, 0, 1] }, sweep: { direction: [0, 0, -1] } };

function movedSettings(name, settings, motion) {
  const changed = (value, key) => {
    if (name === 'straighten' && key === 'width') return motion.scale * value;
    if (POINTS.includes(key) && Array.isArray(value)) return [...movedTriples(motion, value)];
    if (name === 'volume' && key === 'level') return moved(motion, [0, 0, value])[2];
    if (STEPS.includes(key)) return moved({ ...motion, shift: [0, 0, 0] }, value);
    if (key === 'strokes') return [...moved(motion, value), motion.scale * value[3]];
    if (key in (DIRECTIONS[name] ?? {})) return turned(motion.rotation, value);
    return LENGTHS.includes(key) ? motion.scale * value : value;
  };
  return Object.fromEntries(Object.entries(settings).map(([key, value]) => [key, changed(value, key)]));
}

function shuffled(count, random) {
  const keys = Float64Array.from({ length: count }, random);
  return Uint32Array.from(keys.keys()).sort((a, b) => keys[a] - keys[b]);
}

/** A mesh's triangles, each with vertices of its own, or a cloud's points: `copies` of each, in a random order. */
async function rebuilt(job, data, copies, random) {
  const picked = (column, order) => ({ ...column, bytes: gather(column.bytes, elementBytes(column), order) });
  const pointsAt = (points, order) => new Float64Array(gather(new Uint8Array(points.buffer), 24, order).buffer);
  if (data.kind === 'cloud') {
    const order = shuffled(copies * data.pointCount, random).map((at) => at % data.pointCount);
    const columns = await Promise.all(data.attributes.map((one) => readColumn(job.store, one, 0, data.pointCount)));
    const points = await readExactPoints(job.store, data, { first: 0, count: data.pointCount });
    return buildCloudFromColumns(
      job,
      pointsAt(points, order),
      columns.map((column) => picked(column, order)),
    );
  }
  const { indices, columns } = await loadMesh(job.store, data);
  const order = Uint32Array.from(
    [...shuffled(copies * data.triangleCount, random)].flatMap((at) =>
      [0, 1, 2].map((corner) => indices[3 * (at % data.triangleCount) + ((corner + at) % 3)]),
    ),
  );
  return buildMesh(job, {
    points: pointsAt(await loadCoordinates(job.store, data), order),
    indices: order.map((_, at) => at),
    columns: columns.map((column) => picked(column, order)),
  });
}

async function pointsOf(store, data) {
  if (data.kind === 'mesh') return loadCoordinates(store, data);
  if (data.kind === 'cloud') return readExactPoints(store, data, { first: 0, count: data.pointCount });
  if (data.kind === 'raster') return (await cellPoints(store, data)).flat();
  if (data.kind === 'cameras') return data.cameras.flatMap(({ centre }) => centre);
  if (data.kind === 'curves')
    return Float64Array.from((await loadCurves(store, data)).positions, (value, at) => value + data.origin[at % 3]);
  const [dx, dy, dz] = data.dims;
  const points = [];
  for (const [at, isSet] of (await unpackMask(store, data, 0, dz)).entries())
    if (isSet)
      points.push(
        ...gridToWorld(
          data,
          [at % dx, Math.floor(at / dx) % dy, Math.floor(at / dx / dy)].map((index) => index + 0.5),
        ),
      );
  return points;
}

/** A run's figures and its result's bounds, brought back to the plain input's place and size. */
async function answerOf({ tool, kind, variant }, gpu, motion, copies, random) {
  const job = new MemoryJob();
  // What hides a point is fitted to its neighbours, so these need a cloud that is dense enough to be a surface.
  // It is cut along its own axes, which a ball lacks; occlusion-outline.test.ts holds a ball to its true outline.
  const first = ['occlusion', 'colorize'].includes(tool.name)
    ? await cloudOf(job, pebble(1, 24).points, FRAMES.plain)
    : tool.name === 'ground'
      ? await cloudOf(job, SITE, FRAMES.plain)
      : await typicalInput(job, kind, FRAMES.plain, tool.name);
  const inputs = await inputsOf(job, tool, first, FRAMES.plain);
  for (const [key, data] of Object.entries(inputs)) {
    const isRebuilt = copies > 0 && (data.kind === 'mesh' || data.kind === 'cloud');
    inputs[key] = await moveData(job, isRebuilt ? await rebuilt(job, data, copies, random) : data, motion);
  }
  const plain = { ...DIRECTIONS[tool.name], ...settingsOf(tool, kind, FRAMES.plain)[variant] };
  if (plain.resolution && tool.name !== 'solid-angle-slice') plain.resolution = RESOLUTION;
  if (BY_DEFAULT.includes(tool.name)) delete plain.resolution;
  if (plain.samples) plain.samples = SAMPLES;
  if (tool.name === 'isoptic') plain.step = 0.2;
  const { data, report } = await runTool(job, tool, inputs, movedSettings(tool.name, plain, motion), gpu, {
    runTask: tasksInPlace(job, PHOTOS),
  });
  const back = { rotation: transposed(motion.rotation), scale: 1 / motion.scale, shift: [0, 0, 0] };
  const points = Float64Array.from(await pointsOf(job.store, data), (value, at) => value - motion.shift[at % 3]);
  const figures = Object.entries({ ...reportOf(data), ...report.facts })
    .filter(([name, value]) => typeof value === 'number' && !isOfWork(name))
    .map(([name, value]) => [name, value / motion.scale ** powerOf(tool, name)]);
  return {
    figures: Object.fromEntries(figures),
    place: Object.values(boundsOfPoints(movedTriples(back, points))).flat(),
  };
}

const CASES = TOOLS.flatMap((tool) =>
  tool.inputs[0].kinds.flatMap((kind) =>
    settingsOf(tool, kind, FRAMES.plain).map((_, variant) => ({ tool, name: tool.name, kind, variant })),
  ),
);

describe.each(CASES)('$name on $kind ($variant)', (subject) => {
  const { tool, name, kind } = subject;
  // A cloud's section is traced through a choice of its points.
  const tolerance = DISCRETE_TOOLS.includes(name) || (name === 'section' && kind === 'cloud') ? DISCRETE : EXACT;

  test('gives the same answer for input that is turned, reordered or repeated', async () => {
    const random = seededRandom([...(name + kind)].reduce((sum, letter) => sum + letter.charCodeAt(0), 0));
    const motionOf = (degrees) => {
      const scale = 10 ** (4 * random() - 2);
      const shift = [500_000 * random(), 4_500_000 * random(), 100 * random()];
      const whole = shift.map((length) => scale * Math.round(length / scale));
      return { rotation: rotationOfDegrees(degrees), scale, shift: ON_LATTICE.includes(name) ? whole : shift };
    };
    const turn = ALONG_AXES.includes(name) ? [0, 0, 90] : [0, 1, 2].map(() => 360 * random());
    const changes = [['turned', motionOf(turn), 0]];
    if (kind === 'mesh' || kind === 'cloud')
      changes.push(['reordered', motionOf([0, 0, 0]), 1], ['repeated', motionOf([0, 0, 0]), 2]);

    const found = [];
    for (const gpu of tool.isCpuOnly ? [undefined] : [undefined, GPUS[0].gpu]) {
      const plain = await answerOf(
        subject,
        gpu,
        { rotation: rotationOfDegrees([0, 0, 0]), scale: 1, shift: [0, 0, 0] },
        0,
      );
      for (const [change, motion, copies] of changes) {
        const other = await answerOf(subject, gpu, motion, copies, random);
        const compare = (what, a, b, least) =>
          Math.abs(a - b) <= tolerance * Math.max(least, Math.abs(a)) ||
          found.push(`${change} on the ${gpu ? 'GPU' : 'CPU'}, ${what}: ${a} and ${b}`);
        // A straightened scan has coordinates of its own.
        if (name !== 'straighten')
          for (const [at, value] of plain.place.entries()) compare('place', value, other.place[at], 2);
        for (const [figure, value] of Object.entries(plain.figures)) {
          const followsRepeats = copies > 1 && (OF_REPEATS.test(figure) || AS_STORED[name]?.test(figure));
          if (!TALLIES.test(figure) && !followsRepeats)
            compare(figure, value, other.figures[figure], 0.2 ** powerOf(tool, figure));
        }
      }
    }
    expect(found).toEqual([]);
  });
});
