import { setTimeout as after } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { inOrder } from '../../compute/core/crew.ts';
import { blobsIn, getBlob, mapBlobs } from '../../compute/core/store.ts';
import { readModel } from '../../compute/formats/read-model.ts';
import { FileStore } from '../../compute/hosts/node/file-store.ts';
import { nodeFiles } from '../../compute/hosts/node/file-system.ts';
import { runTaskJob } from '../../compute/hosts/worker/task-jobs.ts';
import { packChunks, unpackChunks } from '../../electron/contract/packed-chunks.ts';
import { buildTown } from '../../resources/samples/survey.ts';
import { hasRealFiles, realFile } from '../support/real-files.ts';
import { file, newJob, store } from '../support/workspace.ts';

const DOUBLE = { name: 'double', load: async () => async (_, value) => 2 * value };

/** Its later tasks finish first. */
function unevenCrew(size, run) {
  const crew = { size, calls: 0, running: 0, most: 0 };
  crew.run = async (_, call) => {
    crew.most = Math.max(crew.most, ++crew.running);
    await after(8 - 2 * (crew.calls++ % 4));
    return run(structuredClone(call))
      .then(structuredClone)
      .finally(() => crew.running--);
  };
  return crew;
}

async function all(results) {
  const list = [];
  for await (const result of results) list.push(result);
  return list;
}

test.each([
  [1, 0],
  [3, 3],
])('results keep their order, and %i hands run at most %i tasks elsewhere', async (hands, most) => {
  const crew = unevenCrew(8, async ({ args }) => 2 * args);
  expect(await all(inOrder(newJob({ crew }), DOUBLE, [1, 2, 3, 4, 5, 6, 7], hands))).toEqual([2, 4, 6, 8, 10, 12, 14]);
  expect(crew.most).toBe(most);
});

test('a failure comes in its turn, once the tasks under way have ended', async () => {
  const crew = unevenCrew(2, async ({ args }) => (args === 2 ? Promise.reject(new Error('two')) : args));
  const results = inOrder(newJob({ crew }), DOUBLE, [1, 2, 3, 4, 5, 6], 2);
  expect((await results.next()).value).toBe(1);
  await expect(results.next()).rejects.toThrow('two');
  expect(crew.running).toBe(0);
});

test('a task with no path cannot be one that reads files', async () => {
  await expect(runTaskJob(newJob(), nodeFiles, { task: 'decode-photo', args: {} })).rejects.toThrow('no task named');
});

const realCrew = () =>
  unevenCrew(3, (call) => runTaskJob(newJob({ store: new FileStore(store.folder) }), nodeFiles, call));

/** Returns the warnings. */
async function expectSameWithCrew(path) {
  const crew = realCrew();
  const jobs = [newJob(), newJob({ crew })];
  const [alone, shared] = [await readModel(jobs[0], nodeFiles, path), await readModel(jobs[1], nodeFiles, path)];
  expect(crew.calls).toBeGreaterThan(1);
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

test.skipIf(!hasRealFiles)('a LAZ file is the same cloud, byte for byte, when a crew decodes it', async () => {
  await expectSameWithCrew(realFile('clouds/lone-star.copc.laz'));
});

test('a table is the same cloud when a crew parses it, and its odd lines keep their numbers', async () => {
  const note = 'n'.repeat(150);
  const rows = Array.from({ length: 130_000 }, (_, row) => `${row % 401},${row / 8},${row % 7},${row % 200},${note}`);
  const tableWith = (line) => file('long.csv', ['x,y,z,intensity,note', ...rows.with(99_998, line)].join('\r\n'));
  expect((await expectSameWithCrew(tableWith('Page 2'))).join()).toContain('1 line (line 100,000)');
  await expect(readModel(newJob({ crew: realCrew() }), nodeFiles, tableWith('1,2,3x,4,a'))).rejects.toThrow(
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
