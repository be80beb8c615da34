import { setTimeout as after } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { blobsIn, getBlob, mapBlobs } from '../../compute/core/store.ts';
import { readModel } from '../../compute/formats/read-model.ts';
import { FileStore } from '../../compute/hosts/node/file-store.ts';
import { nodeFiles } from '../../compute/hosts/node/file-system.ts';
import { runTaskJob } from '../../compute/hosts/worker/task-jobs.ts';
import { inOrder } from '../../compute/parallel/tasks.ts';
import { packChunks, unpackChunks } from '../../electron/contract/packed-chunks.ts';
import { buildTown } from '../../resources/samples/survey.ts';
import { file, newJob, store } from '../support/workspace.ts';

const DOUBLE = { name: 'double', load: async () => async (_, value) => 2 * value };

/** Its later tasks finish first. */
function unevenPool(size, run) {
  const pool = { size, calls: 0, running: 0, most: 0 };
  pool.run = async (_, call) => {
    pool.most = Math.max(pool.most, ++pool.running);
    await after(8 - 2 * (pool.calls++ % 4));
    return run(structuredClone(call))
      .then(structuredClone)
      .finally(() => pool.running--);
  };
  return pool;
}

async function all(results) {
  const list = [];
  for await (const result of results) list.push(result);
  return list;
}

test.each([
  [1, 0],
  [3, 3],
])('results keep their order, and %i workers run at most %i tasks elsewhere', async (workers, most) => {
  const pool = unevenPool(8, async ({ args }) => 2 * args);
  expect(await all(inOrder(newJob({ pool }), DOUBLE, [1, 2, 3, 4, 5, 6, 7], workers))).toEqual([
    2, 4, 6, 8, 10, 12, 14,
  ]);
  expect(pool.most).toBe(most);
});

test('a failure comes in its turn, once the tasks under way have ended', async () => {
  const pool = unevenPool(2, async ({ args }) => (args === 2 ? Promise.reject(new Error('two')) : args));
  const results = inOrder(newJob({ pool }), DOUBLE, [1, 2, 3, 4, 5, 6], 2);
  expect((await results.next()).value).toBe(1);
  await expect(results.next()).rejects.toThrow('two');
  expect(pool.running).toBe(0);
});

test('a task with no path cannot be one that reads files', async () => {
  await expect(runTaskJob(newJob(), nodeFiles, { task: 'decode-photo', args: {} })).rejects.toThrow('no task named');
});

const realPool = () =>
  unevenPool(3, (call) => runTaskJob(newJob({ store: new FileStore(store.folder) }), nodeFiles, call));

/** Returns the warnings. */
async function expectSameWithPool(path) {
  const pool = realPool();
  const jobs = [newJob(), newJob({ pool })];
  const [alone, shared] = [await readModel(jobs[0], nodeFiles, path), await readModel(jobs[1], nodeFiles, path)];
  expect(pool.calls).toBeGreaterThan(1);
  const unnamed = (data) => mapBlobs(data, ({ bytes }) => ({ blob: '', bytes }));
  expect(unnamed(shared.data)).toEqual(unnamed(alone.data));
  for (const [index, blob] of blobsIn(alone.data).entries()) {
    const [one, other] = await Promise.all(
      [blob, blobsIn(shared.data)[index]].map((ref) => getBlob(store, ref, Uint8Array)),
    );
    expect(Buffer.compare(one, other)).toBe(0);
  }
  expect(jobs[1].warnings).toEqual(jobs[0].warnings);
  return jobs[1].warnings;
}

test('a table is the same cloud when a pool parses it, and its odd lines keep their numbers', async () => {
  const note = 'n'.repeat(150);
  const rows = Array.from({ length: 130_000 }, (_, row) => `${row % 401},${row / 8},${row % 7},${row % 200},${note}`);
  const tableWith = (line) => file('long.csv', ['x,y,z,intensity,note', ...rows.with(99_998, line)].join('\r\n'));
  expect((await expectSameWithPool(tableWith('Page 2'))).join()).toContain('1 line (line 100,000)');
  await expect(readModel(newJob({ pool: realPool() }), nodeFiles, tableWith('1,2,3x,4,a'))).rejects.toThrow(
    'line 100,000',
  );
});

test("a cloud's chunks cross the editor's bridge as one array, and come out as they were", async () => {
  const cloud = await buildTown(newJob(), { points: 150_000, lots: 2 });
  const value = { inputs: { cloud }, layers: [{ data: cloud, at: [1, Number.NaN] }], none: undefined };
  const packed = structuredClone(packChunks(value));
  expect(packed.layers[0].data.chunks).toBeInstanceOf(Float64Array);
  expect(unpackChunks(packed)).toEqual(value);
});
