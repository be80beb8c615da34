import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { barsBetween, emptyTally, tallyChunks, trimmedRange } from '../../compute/display/cloud-tally.ts';
import { chooseNodes, rangesToDraw } from '../../compute/display/detail/choose-nodes.ts';
import { DetailNode } from '../../compute/display/detail/detail-node.ts';
import { NO_DATA_VALUE, patchIn, planOf, readPatch, UNSEEN_VALUE } from '../../compute/display/detail/patch.ts';
import { evenPicks } from '../../compute/display/detail/read-picks.ts';
import { squaredGap } from '../../compute/geometry/cloud/chunk-spacing.ts';
import { column, numberedCloud, terrain } from '../support/clouds.ts';
import { newJob, store } from '../support/workspace.ts';

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** Chunks of 10 by 10 along a Morton curve, with no points behind them: 4,096 make about 200 million. */
function imaginedChunks(count: number) {
  const random = seededRandom(3);
  let first = 0;
  return Array.from({ length: count }, (_, index) => {
    const [x, y] = [0, 1].map((axis) =>
      sum([...Array(8).keys()].map((bit) => ((index >> (2 * bit + axis)) & 1) << bit)),
    );
    const min = [10 * x, 10 * y, 0];
    const chunk = {
      first,
      count: 32_768 + Math.floor(32_768 * random()),
      origin: min,
      min,
      max: [10 * x + 10, 10 * y + 10, 1],
    };
    first += chunk.count;
    return chunk;
  });
}

/** Straight down on to a square, 1,000 pixels across. */
function viewOf(x: number, y: number, side: number) {
  const seen = { min: [x - side / 2, y - side / 2, -1], max: [x + side / 2, y + side / 2, 2] };
  return { sees: (bounds) => squaredGap(bounds, seen) === 0, pixelsPerUnit: () => 1000 / side };
}

describe('the choice of nodes', () => {
  const chunks = imaginedChunks(4096);

  test.each([300_000, 8_000_000])('any view is covered once, within a budget of %i, in few calls', (budget) => {
    const overview = DetailNode.overviewOf(chunks, budget);
    const random = seededRandom(budget);
    for (let round = 0; round < 30; round++) {
      const view = viewOf(640 * random(), 640 * random(), 2 ** (11 * random()));
      const chosen = chooseNodes(overview, view, budget);
      const covered = chosen.flatMap((node) => node.chunks);
      expect(new Set(covered).size).toBe(covered.length);
      expect(covered.filter(view.sees).length).toBe(chunks.filter(view.sees).length);
      expect(sum(chosen.map(({ pointCount }) => pointCount))).toBeLessThanOrEqual(budget);
      expect(chosen.length).toBeLessThan(130);
    }
  });

  test('each step closer is at least as dense, down to every point, and a distant cloud takes only its overview', () => {
    const overview = DetailNode.overviewOf(chunks, 300_000);
    const middle = chunks.find(({ min }) => min[0] === 320 && min[1] === 320);
    const quotas = [640, 160, 40, 10, 2].map((side) => {
      const node = chooseNodes(overview, viewOf(320, 320, side), 300_000).find((other) =>
        other.chunks.includes(middle),
      );
      return node.quotas[node.chunks.indexOf(middle)];
    });
    expect(quotas).toEqual([...quotas].sort((a, b) => a - b));
    expect(quotas.at(-1)).toBe(middle.count);
    expect(chooseNodes(overview, viewOf(320, 320, 1e5), 300_000)).toEqual([overview]);
    expect(chooseNodes(overview, viewOf(-100, 0, 10), 300_000)).toEqual([]);
  });

  test('the overview stands in for just the nodes that are not loaded', () => {
    const overview = DetailNode.overviewOf(chunks, 600_000);
    const chosen = chooseNodes(overview, viewOf(320, 320, 700), 600_000);
    expect([...rangesToDraw(chosen, (node) => node === overview)]).toEqual([
      [overview, [{ start: 0, count: overview.pointCount }]],
    ]);
    const loaded = chosen[3];
    const ranges = rangesToDraw(chosen, (node) => node === overview || node === loaded);
    expect(ranges.get(loaded)).toEqual([{ start: 0, count: loaded.pointCount }]);
    const replaced = sum(overview.quotas.filter((_, at) => loaded.chunks.includes(chunks[at])));
    expect(sum(ranges.get(overview).map(({ count }) => count))).toBe(overview.pointCount - replaced);
  });

  test('far-flung strays and repeated points leave the sample to the rest', () => {
    const strays = { first: 0, count: 9, origin: [0, 0, 0], min: [-1e7, -1e7, 0], max: [0, 0, 1e4] };
    const repeated = { first: 0, count: 65_536, origin: [0, 0, 0], min: [5, 5, 0], max: [5, 5, 0] };
    const { quotas, pointCount } = DetailNode.overviewOf([strays, repeated, ...chunks.slice(0, 16)], 600_000);
    expect(quotas.slice(0, 2)).toEqual([9, 1]);
    expect(pointCount / 131_072).toBeCloseTo(1, 2);
    const onlyRepeats = DetailNode.overviewOf(Array(9).fill(repeated), 600_000);
    expect(chooseNodes(onlyRepeats, viewOf(5, 5, 1), 600_000)).toEqual([onlyRepeats]);
  });

  test('the overview of 200 million points has over 100,000, from a thirtieth of them or fewer', async () => {
    const overview = DetailNode.overviewOf(chunks, 600_000);
    let [reads, bytes] = [0, 0];
    const counting = {
      read: async (_blob, _offset, into) => {
        reads++;
        bytes += into.byteLength;
      },
    };
    const data = { kind: 'cloud', chunks, attributes: [], positions: { blob: '', bytes: 0 } };
    const patch = await readPatch(newJob({ store: counting }), { data, up: 'z' }, planOf(overview, 0));
    expect(patchIn(patch.buffer).spacings.length).toBeGreaterThan(100_000);
    expect(reads).toBeLessThan(12_000);
    expect(bytes / 12).toBeLessThan(sum(chunks.map(({ count }) => count)) / 30);
  });
});

test('picks are distinct, ascending and in range, and take every place when all are wanted', () => {
  const random = seededRandom(5);
  for (let round = 0; round < 300; round++) {
    const count = 1 + Math.floor(3000 * random() ** 2);
    const wanted = round % 3 === 0 ? count : Math.floor(count * random() ** 3);
    const picks = evenPicks(count, wanted, round % 2 === 0 ? 1 : 16);
    expect(picks.length).toBe(wanted);
    expect(picks.every((pick, at) => pick < count && (at === 0 || pick > picks[at - 1]))).toBe(true);
  }
});

describe('a stored cloud', async () => {
  const COUNT = 150_000;
  const points = terrain(COUNT);
  const ids = [...Array(COUNT).keys()];
  const data = await numberedCloud(points, [
    column(
      'time',
      'float64',
      Float64Array.from(ids, (id) => (id % 10 === 9 ? NaN : 3e8 + id / 1000)),
    ),
    column(
      'views',
      'uint16',
      Uint16Array.from(ids, (id) => id % 4),
    ),
    {
      ...column(
        'depth',
        'uint8',
        Uint8Array.from(ids, (id) => id % 100),
      ),
      scaling: { scale: [-0.5], offset: [10] },
    },
  ]);
  const overview = DetailNode.overviewOf(data.chunks, 600_000);
  const patchOf = async (node, colorBy, base = 0) => {
    const colouring = { data: { ...data, chunks: node.chunks }, colorBy, up: 'z' };
    return patchIn((await readPatch(newJob({ store }), colouring, planOf(node, base))).buffer);
  };
  const tallyOf = (colorBy) =>
    tallyChunks(newJob(), { data, colorBy, up: 'z' }, emptyTally({ data, colorBy, up: 'z' }));

  test('a patch has distinct points of the cloud, each with its own value', async () => {
    for (const node of [overview, overview.children[1]]) {
      const { origin } = planOf(node, 0);
      const { positions, values } = await patchOf(node, 'id');
      const [times, views, heights] = [
        await patchOf(node, 'time', 3e8),
        await patchOf(node, 'views'),
        await patchOf(node),
      ];
      expect(new Set(values).size).toBe(node.pointCount);
      const isRight = (id, at) =>
        origin.every((start, c) => Math.abs(start + positions[3 * at + c] - points[3 * id + c]) < 1e-4) &&
        Math.abs(heights.values[at] - points[3 * id + 2]) < 1e-4 &&
        (id % 10 === 9
          ? times.values[at] === Math.fround(NO_DATA_VALUE)
          : Math.abs(times.values[at] - id / 1000) < 1e-4) &&
        views.values[at] === (id % 4 || Math.fround(UNSEEN_VALUE));
      expect(values.every(isRight)).toBe(true);
    }
  });

  test('the tally counts every point, with no-data and zeros apart', async () => {
    const [time, views, depth, height] = await Promise.all(['time', 'views', 'depth', undefined].map(tallyOf));
    expect([time.missing, sum(time.counts)]).toEqual([COUNT / 10, 0.9 * COUNT]);
    expect([views.zeros, barsBetween(views, [0, 3])]).toEqual([COUNT / 4, Array(4).fill(COUNT / 4)]);
    expect(barsBetween(depth, [5, 11])).toEqual([...Array(11).fill(COUNT / 100), 0, 0]);
    const above = ids.filter((id) => points[3 * id + 2] > 121).length;
    expect(sum(barsBetween(height, [121, 123])) / above).toBeCloseTo(1, 2);
    const [low, high] = trimmedRange(time, 0.1);
    expect([low - 3e8, high - 3e8].map(Math.round)).toEqual([15, 135]);
  });
});
