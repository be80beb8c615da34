// A disk fails at each call of a job in turn.
import { spawnSync } from 'node:child_process';
import fs, { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Job } from '../../compute/core/job.ts';
import { readModel } from '../../compute/formats/read-model.ts';
import { writeModel } from '../../compute/formats/write-model.ts';
import { withAtomicOutputs } from '../../compute/hosts/node/atomic-outputs.ts';
import { FileStore } from '../../compute/hosts/node/file-store.ts';
import { nodeFiles } from '../../compute/hosts/node/file-system.ts';
import { createIn } from '../../compute/hosts/node/folders.ts';
import { ownedPrefix } from '../../compute/hosts/node/leftovers.ts';
import { openProjectFile, saveProjectFile } from '../../compute/hosts/node/project-files.ts';
import { toolNamed } from '../../compute/tools/registry.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { TEXTURED_OBJ } from '../fuzz/hand-made.ts';
import { FRAMES, RANDOM_MODELS } from '../fuzz/models.ts';
import { PARSERS, projectOf } from '../fuzz/parsers.ts';
import { file, folder, newJob, read } from '../support/workspace.ts';

const disk = { code: '', calls: [] as string[], left: Infinity, open: new Set<number>() };

for (const syscall of ['open', 'read', 'write', 'fsync', 'close']) {
  const original = fs[`${syscall}Sync`];
  fs[`${syscall}Sync`] = (...args) => {
    if (disk.calls.includes(syscall) && disk.left-- <= 0)
      throw Object.assign(new Error(disk.code), { code: disk.code, syscall });
    const result = original(...args);
    if (syscall === 'open') disk.open.add(result);
    if (syscall === 'close') disk.open.delete(args[0]);
    return result;
  };
}
syncBuiltinESMExports();

const FAULTS = [
  { name: 'a full disk', code: 'ENOSPC', calls: ['write'], message: 'the disk is full' },
  {
    name: 'an unplugged drive',
    code: 'EIO',
    calls: ['open', 'read', 'write', 'fsync'],
    message: 'the disk could not be read or written',
  },
];

let folders = 0;
function newFolder() {
  const path = join(folder, `disk-${folders++}`);
  mkdirSync(path);
  return path;
}

const contentsOf = (path) => readdirSync(path).map((name) => [name, readFileSync(join(path, name), 'latin1')]);

describe.each(FAULTS)('$name', ({ code, calls, message }) => {
  /** Fails the first call, then the second, and so on until the job gets through. Gives its result. */
  async function failingEverywhere(work, afterFailure = async () => {}) {
    for (let sound = 0; ; sound++) {
      Object.assign(disk, { code, calls, left: sound });
      const [outcome] = await Promise.allSettled([work()]);
      disk.left = Infinity;
      expect([...disk.open]).toEqual([]);
      if (outcome.status === 'fulfilled') {
        expect(sound).toBeGreaterThan(0);
        return outcome.value;
      }
      expect(outcome.reason.message, `at call ${sound}`).toMatch(new RegExp(`^${folder}.*: ${message}.*$`));
      await afterFailure();
    }
  }

  test('fails a save, and keeps the older project', async () => {
    const path = join(newFolder(), 'work.mwproj');
    await saveProjectFile(newJob(), await projectOf(newJob(), ['cameras']), path);
    const before = contentsOf(join(path, '..'));
    const project = await projectOf(newJob(), ['mesh']);
    await failingEverywhere(
      () => saveProjectFile(newJob(), project, path),
      async () => expect(contentsOf(join(path, '..'))).toEqual(before),
    );
    // A disk's fault is never taken for damage, which would open the project without a layer.
    const { layers, losses } = await failingEverywhere(() => openProjectFile(newJob(), path));
    expect([layers.map(({ name }) => name), losses]).toEqual([['mesh'], undefined]);
  });

  test('fails an export of several files, and leaves none', async () => {
    const [source] = Object.entries(TEXTURED_OBJ).map(([name, content]) => file(`textured/${name}`, content));
    const { data } = await read(source);
    const target = newFolder();
    await failingEverywhere(
      () => withAtomicOutputs({ overwrite: false }, (files) => writeModel(newJob(), data, files, `${target}/a.obj`)),
      async () => expect(readdirSync(target)).toEqual([]),
    );
    expect(readdirSync(target).map((name) => name.split('.')[1])).toEqual(['mtl', 'obj', 'png']);
  });

  test('fails a tool, whose blobs are then swept away', async () => {
    const scratch = newFolder();
    const mesh = await RANDOM_MODELS.mesh(new Job({ store: new FileStore(scratch) }), FRAMES.plain, 1, 2);
    const before = readdirSync(scratch);
    const store = new FileStore(scratch);
    const { data } = await failingEverywhere(
      () => runTool(new Job({ store }), toolNamed('voxelize'), { mesh }, { resolution: 8 }),
      async () => {
        await store.sweep([]);
        expect(readdirSync(scratch)).toEqual(before);
      },
    );
    expect(data.voxelCount).toBeGreaterThan(100);
  });

  test.each(PARSERS.filter(({ isFormat }) => isFormat))('fails an import of $name', async (parser) => {
    const [sample] = (await parser.samples()).filter((files) => Object.keys(files).length === 1).slice(-1);
    const files = Object.entries(sample ?? (await parser.samples())[0]);
    const place = `import-${folders++}`;
    const [path] = files.map(([name, bytes]) => file(place + name, bytes));
    const { data } = await read(path);
    // Cameras are not in the store, so their import writes nothing.
    const imported = () => readModel(newJob(), nodeFiles, path);
    const again = data.kind === 'cameras' && code === 'ENOSPC' ? await imported() : await failingEverywhere(imported);
    expect([again.data.bounds, again.data.cameras]).toEqual([data.bounds, data.cameras]);
  });
});

test("a dead process's scratch folders and half-written files are removed, and nothing else", async () => {
  const root = newFolder();
  const { pid } = spawnSync(process.execPath, ['-e', '']);
  const dead = (start) => ownedPrefix(start).replace(`-${process.pid}-`, `-${pid}-`);
  const kept = [
    `${ownedPrefix('.meshwright-')}ab12.partial`,
    `.meshwright-another_machine-${pid}-ab12.partial`,
    `${dead('meshwright-')}my notes`,
  ];
  for (const name of [...kept, `${dead('.meshwright-')}ab12.partial`]) writeFileSync(join(root, name), '');
  mkdirSync(join(root, `${dead('meshwright-')}abc123`, 'inner'), { recursive: true });
  const own = createIn(root);
  await withAtomicOutputs({ overwrite: false }, (outputs) => outputs.create(join(root, 'new')));
  expect(readdirSync(root).sort()).toEqual([...kept, 'new', own.slice(root.length + 1)].sort());
});
