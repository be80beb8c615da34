import { join } from 'node:path';
import { setTimeout as after } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { getBlob } from '../../compute/core/store.ts';
import { withThreadedJob } from '../../compute/hosts/node/threaded-job.ts';
import { loopNamed } from '../../compute/hosts/worker/loop-jobs.ts';
import { defineLoop, parallelFor } from '../../compute/parallel/parallel-for.ts';
import { sharedArray } from '../../compute/parallel/shared-arrays.ts';
import { createHeap, HeapFullError, heapArray } from '../../compute/parallel/simd.ts';
import { toolNamed } from '../../compute/tools/registry.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { centredFrame, scanOf } from '../support/phantoms.ts';
import { newJob, store } from '../support/workspace.ts';

const ROOT = join(import.meta.dirname, '../..');
const script = pathToFileURL(join(ROOT, 'dist/native/compute/hosts/node/task-thread.js'));
const STAGE = { stage: 'Testing' };

const SQUARES = defineLoop('squares', ({ into }) => (first, end) => {
  for (let at = first; at < end; at++) into[at] = at * at;
  return [first, end];
});

test('every item is done once, and the ranges come back in order', async () => {
  const into = sharedArray(Float64Array, 10);
  expect(await parallelFor(newJob(), SQUARES, 10, { into }, { ...STAGE, grain: 4 })).toEqual([
    [0, 4],
    [4, 8],
    [8, 10],
  ]);
  expect([...into]).toEqual([0, 1, 4, 9, 16, 25, 36, 49, 64, 81]);
});

test('an array that threads would not share is refused even on one thread', async () => {
  await expect(parallelFor(newJob(), SQUARES, 4, { into: new Float64Array(4) }, STAGE)).rejects.toThrow(
    'shared memory',
  );
});

test('a cancel stops a loop, and a failure on another thread fails it', async () => {
  const slow = defineLoop('slow', () => () => new Promise((resolve) => setTimeout(resolve, 5)));
  await expect(parallelFor(newJob({ signal: AbortSignal.abort() }), slow, 1000, {}, STAGE)).rejects.toThrow(
    'cancelled',
  );
  const pool = { size: 2, join: () => Promise.reject(new Error('the thread died')) };
  await expect(parallelFor(newJob({ pool }), slow, 1000, {}, STAGE)).rejects.toThrow('the thread died');
});

test('a thread finds every loop by its name', async () => {
  for (const path of Object.keys(import.meta.glob('../../compute/**/*.loop.ts'))) {
    const exported = Object.values(await import(join(ROOT, 'dist/native', path.slice(6).replace(/ts$/, 'js'))));
    const loops = exported.filter((value) => value?.prepare && value.name);
    expect(loops, path).not.toEqual([]);
    for (const loop of loops) expect(await loopNamed(loop.name), path).toBe(loop);
  }
});

test('real threads take part, and the result is the same bit for bit with any number', async () => {
  const grid = await scanOf(newJob(), centredFrame([96, 96, 96], [1, 1, 1]), [], { noise: 100 });
  const { data: solid } = await runTool(newJob(), toolNamed('threshold'), { grid }, { min: 140 });
  const surfaceOn = async (job) => {
    const { data } = await runTool(job, toolNamed('surface'), { solid }, { smoothing: 2 });
    return Promise.all(
      [data.positions, data.indices].map(async (blob) => Buffer.from(await getBlob(store, blob, Uint8Array))),
    );
  };
  const alone = await surfaceOn(newJob());
  let taken = 0;
  const work = async (job) => {
    const { join: joinLoop } = job.pool;
    // The caller waits for its helpers, so that they surely get ranges.
    let helping = Promise.resolve();
    job.pool.join = (...call) => {
      const results = joinLoop(...call);
      helping = results.then(({ length }) => {
        taken += length;
      });
      return results;
    };
    job.advance = () => helping;
    return surfaceOn(job);
  };
  const shared = await withThreadedJob({ store }, work, { size: 3, script });
  expect(taken).toBeGreaterThan(0);
  expect(shared.map((bytes, at) => bytes.equals(alone[at]))).toEqual([true, true]);
});

test("a heap's arrays are apart and stay valid as it grows, and past 4 GB it says so", () => {
  const heap = createHeap();
  const arrays = [3, 70_000, 0, 1e6].map((length, index) => heapArray(heap, Uint32Array, length).fill(index + 1));
  expect(arrays.map((array, index) => array.every((value) => value === index + 1))).toEqual([true, true, true, true]);
  expect(() => heapArray(heap, Uint32Array, 2 ** 30)).toThrow(HeapFullError);
});

test('heaps that have lived through a job do not pile up after it', async () => {
  let freed = 0;
  const registry = new FinalizationRegistry(() => freed++);
  for (let job = 0; job < 40; job++) {
    const heap = createHeap();
    registry.register(heap, job);
    // Short-lived garbage ages the heap past the collections that come by themselves.
    for (let round = 0; round < 400; round++) new Array(10_000).fill(round);
    await after(5);
    heapArray(heap, Uint8Array, 1);
  }
  expect(freed).toBeGreaterThan(25);
});
