// Which Vulkan drivers the command loads. Electron's SwiftShader stands in for each of them.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { json, run } from '../support/command.ts';
import { file, folder } from '../support/workspace.ts';

const SWIFTSHADER = join(dirname(process.env.MESHWRIGHT_TEST_ELECTRON ?? ''), 'libvk_swiftshader.so');

function writeDriver(share: string, library: string) {
  mkdirSync(join(share, 'vulkan', 'icd.d'), { recursive: true });
  const driver = { file_format_version: '1.0.0', ICD: { library_path: library, api_version: '1.0.5' } };
  writeFileSync(join(share, 'vulkan', 'icd.d', 'lvp_icd.x86_64.json'), JSON.stringify(driver));
}

function doctorWith(name: string, systemLibrary: string, ownLibrary: string) {
  const [system, cache] = [join(folder, name, 'system'), join(folder, name, 'cache')];
  writeDriver(system, systemLibrary);
  writeDriver(join(cache, 'meshwright', 'lavapipe', 'share'), ownLibrary);
  return json('doctor', {
    XDG_DATA_DIRS: system,
    XDG_CACHE_HOME: cache,
    VK_ICD_FILENAMES: undefined,
    VK_DRIVER_FILES: undefined,
  });
}

describe.runIf(process.platform === 'linux')('with a lavapipe of its own', () => {
  test("the system's is not loaded beside it", () => {
    expect(doctorWith('both', SWIFTSHADER, SWIFTSHADER).adapters).toHaveLength(1);
  });

  test("the system's is used if its own does not load, and doctor says what to try", () => {
    const { adapters, advice } = doctorWith('broken', SWIFTSHADER, join(folder, 'missing.so'));
    expect(adapters).toHaveLength(1);
    if (adapters[0].kind !== 'hardware') expect(advice.at(-1)).toMatch(/VK_ICD_FILENAMES=.*lvp_icd/);
  });
});

test('where Dawn does not load, doctor and the CPU path say why', () => {
  const broken = file('no-dawn.cjs', `process.dlopen = () => { throw new Error('a library is missing'); };`);
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(broken)}` };
  file('corner.obj', 'v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n');
  const why = /Dawn, the WebGPU library, did not load: it needs .+ \(a library is missing\)/;
  expect(json('doctor', env).advice.join()).toMatch(why);
  const voxelize = 'voxelize corner.obj -o corner.binvox --resolution 520 --force';
  expect(run(voxelize, env)).toMatchObject({ status: 0, stderr: expect.stringMatching(why) });
  expect(run(`${voxelize} --backend gpu`, env)).toMatchObject({ status: 1, stderr: expect.stringMatching(why) });
});
