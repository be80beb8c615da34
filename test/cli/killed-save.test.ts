import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { build } from 'vite';
import { expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { blobsIn } from '../../compute/core/store.ts';
import { openProjectFile, saveProjectFile } from '../../compute/hosts/node/project-files.ts';
import { EPSG_REGISTRY } from '../../scripts/build/epsg-registry.mjs';
import { SIMD_MODULES } from '../../scripts/build/simd.mjs';
import { MemoryJob } from '../fuzz/memory.ts';
import { numberedProject } from '../fuzz/numbered-project.ts';
import { folder } from '../support/workspace.ts';

const KILLS = 100;

async function bundledSaver() {
  const output = { format: 'cjs', entryFileNames: '[name].cjs', chunkFileNames: '[name].cjs' } as const;
  const input = join(import.meta.dirname, '../fuzz/keep-saving.ts');
  await build({
    configFile: false,
    logLevel: 'error',
    plugins: [EPSG_REGISTRY, SIMD_MODULES],
    ssr: { noExternal: true, external: ['webgpu'] },
    build: { ssr: true, outDir: join(folder, 'saver'), rolldownOptions: { input, output } },
  });
  return join(folder, 'saver', 'keep-saving.cjs');
}

test(`a process killed at ${KILLS} random moments of a save leaves the old project or the new one, whole`, async () => {
  const saver = await bundledSaver();
  const saves = join(folder, 'saves');
  mkdirSync(saves);
  const path = join(saves, 'work.mwproj');
  const job = new MemoryJob();
  const contentOf = (project) => Buffer.concat(blobsIn(project).map(({ blob }) => job.store.contentOf(blob)));
  await saveProjectFile(job, await numberedProject(job, 0), path);

  const random = seededRandom(1);
  let [onDisk, midWrite] = [0, 0];
  for (let kill = 1; kill <= KILLS; kill++) {
    const first = 1000 * kill;
    const child = spawn(process.execPath, [saver, path, String(first)], { stdio: ['ignore', 'pipe', 'inherit'] });
    const closed = once(child, 'close');
    let said = '';
    child.stdout.on('data', (text) => {
      said += text;
    });
    await Promise.race([once(child.stdout, 'data'), closed]);
    await setTimeout(100 * random());
    child.kill('SIGKILL');
    expect((await closed)[1]).toBe('SIGKILL');

    const begun = Number(said.trim().split('\n').at(-1));
    const project = await openProjectFile(job, path);
    const found = Number(project.layers[0].name);
    expect([begun === first ? onDisk : begun - 1, begun]).toContain(found);
    expect(project.losses).toBeUndefined();
    expect(contentOf(project).equals(contentOf(await numberedProject(job, found)))).toBe(true);
    onDisk = found;
    // Each save removes what the one before it left.
    const leftovers = readdirSync(saves).filter((name) => name !== 'work.mwproj');
    expect(leftovers.length).toBeLessThanOrEqual(1);
    if (leftovers[0]?.includes(`-${child.pid}-`)) midWrite++;
  }
  expect(midWrite).toBeGreaterThan(KILLS / 4);
  await saveProjectFile(job, await numberedProject(job, 0), path);
  expect(readdirSync(saves)).toEqual(['work.mwproj']);
}, 300_000);
