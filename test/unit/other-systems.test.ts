// Conditions of Windows and macOS, faked.
import fs, { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { Job } from '../../compute/core/job.ts';
import { withAtomicOutputs } from '../../compute/hosts/node/atomic-outputs.ts';
import { FileStore } from '../../compute/hosts/node/file-store.ts';
import { OpenFiles } from '../../compute/hosts/node/open-files.ts';
import { switchesFor } from '../../electron/switches.ts';
import { folder, store } from '../support/workspace.ts';

function spyOnFs(name) {
  const spy = vi.spyOn(fs, name);
  syncBuiltinESMExports();
  return spy;
}

afterEach(() => {
  vi.restoreAllMocks();
  syncBuiltinESMExports();
});

const failing = (code) => () => {
  throw Object.assign(new Error(code), { code });
};

function replaceIn(name) {
  const place = join(folder, name);
  mkdirSync(place);
  writeFileSync(join(place, 'part.stl'), 'old');
  const saved = withAtomicOutputs({ overwrite: true }, async (outputs) =>
    (await outputs.create(join(place, 'part.stl'))).append(Buffer.from('new')),
  );
  return { saved, contents: () => readdirSync(place).map((file) => [file, readFileSync(join(place, file), 'utf8')]) };
}

test('a rename that a virus scanner holds up is tried again', async () => {
  spyOnFs('renameSync').mockImplementationOnce(failing('EPERM')).mockImplementationOnce(failing('EBUSY'));
  const { saved, contents } = replaceIn('scanned');
  await saved;
  expect(contents()).toEqual([['part.stl', 'new']]);
});

test('a result whose name stays in use is kept beside it', async () => {
  spyOnFs('renameSync').mockImplementation(failing('EBUSY'));
  const { saved, contents } = replaceIn('held');
  await expect(saved).rejects.toThrow('part.stl: another program holds it, so the result is in part (2).stl');
  expect(contents()).toEqual([
    ['part (2).stl', 'new'],
    ['part.stl', 'old'],
  ]);
});

test('a job lets other work in without a timer', async () => {
  const job = new Job({ store });
  const timer = vi.spyOn(globalThis, 'setTimeout');
  const abort = new AbortController();
  setImmediate(() => abort.abort());
  while (!abort.signal.aborted) await job.advance('Working', 0);
  expect(timer).not.toHaveBeenCalled();
});

test('a store that keeps its files open opens each once, and closes them when the thread yields', async () => {
  const kept = new FileStore(store.folder, 'abc', new OpenFiles(true));
  const [opens, closes] = [spyOnFs('openSync'), spyOnFs('closeSync')];
  const blob = await kept.create();
  const back = new Uint8Array(100);
  for (let at = 0; at < 100; at++) {
    await kept.write(blob, at, Uint8Array.of(at));
    await kept.read(blob, at, back.subarray(at, at + 1));
  }
  expect([back, opens.mock.calls.length]).toEqual([back.map((_, at) => at), 3]);
  for (let more = 0; more < 40; more++) await kept.create();
  expect(opens.mock.calls.length - closes.mock.calls.length).toBeLessThanOrEqual(16);
  await new Promise(setImmediate);
  expect(closes).toHaveBeenCalledTimes(43);
});

test("only Linux has the drivers' blocklist turned off", () => {
  const isUnsafe = (platform) => switchesFor(platform).flat().includes('enable-unsafe-webgpu');
  expect(['linux', 'win32', 'darwin'].filter(isUnsafe)).toEqual(['linux']);
});
