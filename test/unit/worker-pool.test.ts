import { afterEach, expect, test, vi } from 'vitest';
import { WorkerPool } from '../../compute/hosts/worker/worker-pool.ts';

const DONE = { status: 'done', value: null, warnings: [] };

function fakePool(size) {
  const workers = [];
  const pool = new WorkerPool(size, (listener, exit) => {
    const worker = { listener, exit, scopes: [], cancel: vi.fn(), kill: vi.fn(exit) };
    worker.run = (_request, scope) => new Promise((finish) => Object.assign(worker, { finish }).scopes.push(scope));
    workers.push(worker);
    return worker;
  });
  const start = (scope) => {
    const abort = new AbortController();
    const progress = vi.fn();
    return {
      abort,
      progress,
      outcome: pool.run({ request: { kind: 'adapter' }, scope, signal: abort.signal, progress, temporary: vi.fn() }),
    };
  };
  return { workers, start };
}

afterEach(() => vi.useRealTimers());

test('jobs beyond the pool size wait in order, and hear only their own progress', async () => {
  const { workers, start } = fakePool(2);
  const [a, b, c] = ['a', 'b', 'c', 'd'].map(start);
  expect(workers.map(({ scopes }) => scopes)).toEqual([['a'], ['b']]);
  workers[1].finish(DONE);
  expect(await b.outcome).toBe(DONE);
  expect(workers.map(({ scopes }) => scopes)).toEqual([['a'], ['b', 'c']]);
  const step = { stage: 'Reading', fraction: 0.5 };
  workers[1].listener.progress(step);
  expect(c.progress).toHaveBeenLastCalledWith(step);
  expect(a.progress).not.toHaveBeenCalledWith(step);
});

test('a waiting job that is cancelled never runs', async () => {
  const { workers, start } = fakePool(1);
  const [a, b] = ['a', 'b'].map(start);
  b.abort.abort();
  expect(await b.outcome).toEqual({ status: 'cancelled' });
  workers[0].finish(DONE);
  await a.outcome;
  expect(workers[0].scopes).toEqual(['a']);
});

test.each([
  ['obeys', 0],
  ['ignores', 1],
])('a worker that %s a cancel is killed %i times within a second', async (manner, kills) => {
  vi.useFakeTimers();
  const { workers, start } = fakePool(1);
  const [a] = ['a', 'b'].map(start);
  a.abort.abort();
  expect(workers[0].cancel).toHaveBeenCalledOnce();
  if (manner === 'obeys') workers[0].finish({ status: 'cancelled' });
  await vi.advanceTimersByTimeAsync(999);
  expect(await a.outcome).toEqual({ status: 'cancelled' });
  expect(workers[0].kill).toHaveBeenCalledTimes(kills);
  expect(workers.at(-1).scopes.at(-1)).toBe('b');
});

test('a worker that dies fails its one job, and a new one takes the next', async () => {
  const { workers, start } = fakePool(1);
  const [a, b] = ['a', 'b'].map(start);
  workers[0].exit();
  expect(await a.outcome).toMatchObject({ status: 'failed', message: expect.stringContaining('stopped unexpectedly') });
  workers[1].finish(DONE);
  expect(await b.outcome).toBe(DONE);
});
