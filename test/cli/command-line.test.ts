import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode } from 'fast-png';
import { afterEach, expect, test } from 'vitest';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { buildTown, flightOver } from '../../resources/samples/survey.ts';
import { json, NO_DRIVER, run, scratch } from '../support/command.ts';
import { valuesOf } from '../support/contents.ts';
import { dragon } from '../support/real-files.ts';
import { cube, rotatedBox } from '../support/shapes.ts';
import { twoMaterialObj } from '../support/textured.ts';
import { file, folder, newJob, read, write } from '../support/workspace.ts';

await write(await buildMesh(newJob(), cube()), 'cube.stl');
await write(await buildMesh(newJob(), rotatedBox(1)), 'box.obj');
await write(await buildTown(newJob(), { points: 150_000, lots: 2 }), 'town.las');
await write(flightOver({ lots: 2, columns: 3, rows: 2, width: 2000, height: 1500 }), 'flight/images.txt');
file('empty.ply', '');
file('cut.las', readFileSync(join(folder, 'town.las')).subarray(0, 5000));

afterEach(() => {
  expect(readdirSync(scratch)).toEqual([]);
  expect(readdirSync(folder).filter((name) => name.endsWith('.partial') || name.startsWith('never'))).toEqual([]);
});

test('info and convert give the kind, the count and the bounds', () => {
  const facts = { kind: 'mesh', triangles: 12, min: [0, 0, 0], max: [1, 1, 1] };
  expect(json('info cube.stl')).toMatchObject(facts);
  expect(json('convert cube.stl -o cube.PLY --text')).toMatchObject(facts);
  expect(readFileSync(join(folder, 'cube.PLY'), 'utf8')).toContain('format ascii');
  expect(json('info town.las')).toMatchObject({ kind: 'cloud', points: 150_000 });
  expect(json('info flight')).toMatchObject({ kind: 'cameras', cameras: 6 });
  expect(run('info cube.stl').stdout).toMatch(/^Triangles +12$/m);
});

test('convert shrinks textures and compresses, and info counts materials and textures', () => {
  const facts = { triangles: 2, materials: 2, textures: 1 };
  const { status } = run([
    'convert',
    twoMaterialObj('textured'),
    ...'-o web.gltf --compress --max-texture-size 1'.split(' '),
  ]);
  expect(status).toBe(0);
  expect(JSON.parse(readFileSync(join(folder, 'web.gltf'), 'utf8')).extensionsRequired).toContain(
    'EXT_meshopt_compression',
  );
  expect(decode(readFileSync(join(folder, 'web_gltf_1.png')))).toMatchObject({ width: 1, height: 1 });
  expect(json('info web.gltf')).toMatchObject({ ...facts, units: 'm' });
});

test.each(['auto', 'gpu', 'cpu'])('voxelize on the %s back end writes a grid and says what ran', (backend) => {
  const report = json(`voxelize cube.stl -o cube.binvox --voxel-size 0.1 --backend ${backend} --force`);
  expect(report).toMatchObject({
    dims: [10, 10, 10],
    origin: [0, 0, 0],
    voxelSize: 0.1,
    voxels: 488,
    computeMs: expect.any(Number),
  });
  expect([report.backend, report.adapter]).toEqual(
    backend === 'gpu' ? ['gpu', json('doctor').adapters[0].name] : ['cpu', null],
  );
  expect(json('info cube.binvox')).toMatchObject({ kind: 'voxels', voxels: 488, min: [0, 0, 0], max: [1, 1, 1] });
});

test('auto starts again with a device for a small file that is much work', () => {
  expect(json('voxelize cube.stl -o fine.binvox --resolution 520').backend).toBe(json('doctor').backend);
});

test('the whole dragon voxelizes at 1024 to the same count on both back ends, to 0.001%', () => {
  const [auto, cpu] = ['auto', 'cpu'].map((backend) =>
    json(['voxelize', dragon(), ...`-o dragon.binvox --resolution 1024 --force --backend ${backend}`.split(' ')]),
  );
  expect(auto).toMatchObject({ triangles: 871_414, dims: [1024, 722, 458] });
  expect(Math.abs(auto.voxels / cpu.voxels - 1)).toBeLessThan(1e-5);
});

test('occlusion adds views to the same points, in the same order, under any budget', async () => {
  const [large] = [1024, 16].map((memory) =>
    json(`occlusion town.las --cameras flight/cameras.txt --nearest -o seen${memory}.las --memory ${memory}`),
  );
  expect(readFileSync(join(folder, 'seen16.las')).equals(readFileSync(join(folder, 'seen1024.las')))).toBe(true);
  const [before, after] = await Promise.all(
    ['town.las', 'seen16.las'].map(async (name) => (await read(join(folder, name))).data),
  );
  expect(await valuesOf(after, 'position')).toEqual(await valuesOf(before, 'position'));
  expect(large).toMatchObject({ points: 150_000, seen: (await valuesOf(after, 'views')).filter(Boolean).length });
  expect(large.seen).toBeGreaterThan(100_000);
});

test.each(['info box.obj', 'info town.las', 'info flight', 'voxelize box.obj -o box.binvox --resolution 40'])(
  '"%s" draws a preview',
  (command) => {
    json(`${command} --preview view.png --force`);
    const { data, width } = decode(readFileSync(join(folder, 'view.png')));
    const drawn = data.filter((value, at) => at % 3 === 0 && value !== data[0]).length;
    expect(drawn / (data.length / 3)).toBeGreaterThan(command.includes('flight') ? 0.002 : 0.08);
    expect(new Set(data.subarray(0, 3 * width)).size, 'the top row is background').toBe(3);
  },
);

test.each([
  ['info missing.stl', 1, 'missing.stl: no such file or folder'],
  ['convert empty.ply -o never.stl', 1, 'empty.ply: the file is empty'],
  [
    'occlusion cut.las --cameras flight -o never.las',
    1,
    'cut.las: the file is cut short: its header promises 150,000 points, but it holds 128',
  ],
  ['decimate town.las -o never.ply', 1, 'town.las: decimate needs a mesh, but this is a point cloud'],
  [
    'occlusion town.las --cameras cube.stl -o never.las',
    1,
    'cube.stl: occlusion needs a camera set, but this is a mesh',
  ],
  ['voxelize cube.stl -o never.binvox --voxel-size 1e-9', 1, 'cube.stl: a voxel size of 1e-9 needs'],
  ['convert cube.stl -o box.obj', 1, 'box.obj: already exists; give --force'],
  ['convert cube.stl -o nowhere/never.obj', 1, 'nowhere/never.obj: its folder does not exist'],
  [
    'convert cube.stl -o never.las',
    2,
    'never.las: a mesh is written as .ply, .stl, .obj, .glb, .gltf, .3mf, .off, .vtk or .vtp',
  ],
  [
    'convert cube.stl -o never.glb --max-texture-size 0',
    2,
    "option '--max-texture-size <PIXELS>' argument '0' is invalid",
  ],
  ['voxelize cube.stl -o never.binvox --resolution -4', 2, '--resolution must be a whole number from 1 to 4096'],
  [
    'voxelize cube.stl -o never.binvox --resolution 8 --voxel-size 1',
    2,
    'give only one of --resolution and --voxel-size',
  ],
  ['voxelize cube.stl', 2, "required option '-o, --output <FILE>'"],
  ['info cube.stl --memory lots', 2, "option '--memory <MB>' argument 'lots' is invalid"],
  ['voxelise cube.stl', 2, "unknown command 'voxelise' (Did you mean voxelize?)"],
])('"%s" exits with %i and one line', (command, expectedStatus, message) => {
  const { status, stdout, stderr } = run(command);
  expect(stderr).toContain(`meshwright: ${message}`);
  expect([status, stdout, stderr.trimEnd().split('\n').length]).toEqual([expectedStatus, '', 1]);
});

test.runIf(process.platform === 'linux')(
  "with no adapter, auto uses the CPU, gpu is refused, and the driver's noise is hidden",
  () => {
    expect(json('voxelize cube.stl -o plain.binvox --resolution 520', NO_DRIVER).backend).toBe('cpu');
    expect(run('voxelize cube.stl -o never.binvox --backend gpu', NO_DRIVER)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^meshwright: no WebGPU adapter[^\n]*\n$/),
    });
    expect(json('doctor', NO_DRIVER)).toMatchObject({
      adapters: [],
      backend: 'cpu',
      advice: expect.arrayContaining([expect.stringContaining('mesa-lavapipe')]),
    });
  },
);

test("a tool's help comes from its declaration", () => {
  const { status, stdout } = run('voxelize --help');
  expect(status).toBe(0);
  expect(stdout).toMatch(/--resolution <N>\s+Voxels along the longest side.*default\s+256.*Example:/s);
});

test('auto decimates a small mesh on the CPU, and a small file of many triangles as a large one', async () => {
  for (const [name, cuts] of Object.entries({ few: 10, many: 130 }))
    await write(await buildMesh(newJob(), cube(cuts)), `${name}.ply`);
  expect(json('decimate few.ply -o fewer.ply').backend).toBe('cpu');
  // A software adapter is slower at it than the CPU path.
  const { backend, adapters } = json('doctor');
  expect(json('decimate many.ply -o less.ply --ratio 0.9').backend).toBe(
    adapters[0]?.kind === 'hardware' ? backend : 'cpu',
  );
});
