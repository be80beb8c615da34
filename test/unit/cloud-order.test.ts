import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { blobsIn, getBlob, mapBlobs } from '../../compute/core/store.ts';
import { readModel } from '../../compute/formats/read-model.ts';
import { writeModel } from '../../compute/formats/write-model.ts';
import { withAtomicOutputs } from '../../compute/hosts/node/atomic-outputs.ts';
import { nodeFiles } from '../../compute/hosts/node/file-system.ts';
import { fingerprintOf, pointOrderOf } from '../../compute/hosts/node/fingerprint.ts';
import { openProjectFile, saveProjectFile } from '../../compute/hosts/node/project-files.ts';
import { withThreadedJob } from '../../compute/hosts/node/threaded-job.ts';
import { lasOf, partsOfLas } from '../support/las-file.ts';
import { file, folder, newJob, store, write } from '../support/workspace.ts';

const script = pathToFileURL(join(import.meta.dirname, '../../dist/native/compute/hosts/node/task-thread.js'));
const COUNT = 1_700_000;
/** What the first programs to save each format of project made of the flight. */
const ORDERS = {
  1: '79a3d38ac7164a4a842eef08bef10c063b886eb55789f728a507c781653cedbd',
  2: 'ad2c27a2fc0db17f113c015d6842db710c1f1397fdd3a889442af00b3d964345',
};

/** A site that is flown from south to north, or whose points are visited `jump` apart. */
function flight(jump = 1) {
  const fill = (row, index) => {
    const i = (index * jump) % COUNT;
    row.writeInt32LE((i * 7919) % 500_009, 0);
    row.writeInt32LE(Math.floor(i / 5) + ((i * 104_729) % 9973), 4);
    row.writeInt32LE((i * 613) % 4999, 8);
  };
  return lasOf({ format: 0, count: COUNT, fill, scale: [0.001, 0.001, 0.001], offset: [0, 0, 0] });
}

const pointsOf = (path) => readFileSync(path).subarray(-20 * COUNT);
const cloudOf = async (path, pointOrder?, job = newJob()) =>
  (await readModel(job, nodeFiles, path, ['cloud'], { pointOrder })).data;

const las = file('flight.las', flight());
const laz = (await write(await cloudOf(las, 'source'), 'flight.laz')).path;

test('points have the order that saved projects rely on', async () => {
  expect(await pointOrderOf(store, await cloudOf(las))).toBe(ORDERS[2]);
  for (const path of [las, laz]) expect(await pointOrderOf(store, await cloudOf(path, 'format-1'))).toBe(ORDERS[1]);
});

test('a project that links a cloud in the order of format 1 opens in that order', async () => {
  vi.stubEnv('MESHWRIGHT_LINK_MB', '0');
  vi.stubEnv('MESHWRIGHT_CACHE', join(folder, 'cache'));
  onTestFinished(() => void vi.unstubAllEnvs());
  const made = { type: 'file', path: las, fingerprint: await fingerprintOf([las]) };
  const layer = { id: 'a', name: 'a', units: 'm', up: 'z', visible: true, made, data: await cloudOf(las, 'format-1') };
  await saveProjectFile(newJob(), { layers: [layer] }, join(folder, 'old.mwproj'));
  const { layers } = await openProjectFile(newJob(), join(folder, 'old.mwproj'));
  expect(await pointOrderOf(store, layers[0].data)).toBe(ORDERS[1]);
});

test('a file in spatial order is written to the store once, with too little memory to hold it', async () => {
  const writes = vi.spyOn(store, 'write');
  const cloud = await cloudOf(las, undefined, newJob({ memoryMb: 64 }));
  const written = writes.mock.calls.reduce((sum, [, , { byteLength }]) => sum + byteLength, 0);
  writes.mockRestore();
  // Its attributes are all zero, and take no writing.
  expect(written).toBeLessThan(
    1.001 * (cloud.positions.bytes + cloud.coordinates.values.bytes + cloud.sourceIndices.bytes),
  );
});

test.each([
  ['a shuffled LAS file', () => file('shuffled.las', flight(104_729))],
  ['a LAZ file', () => laz],
])('%s is the same cloud and export with any threads and memory', async (_, pathOf) => {
  const path = pathOf();
  const roundTrip = async (job) => {
    const cloud = await cloudOf(path, undefined, job);
    const output = join(folder, 'again.las');
    await withAtomicOutputs({ overwrite: true }, (outputs) => writeModel(job, cloud, outputs, output));
    expect(pointsOf(output).equals(pointsOf(path === laz ? las : path))).toBe(true);
    return cloud;
  };
  const alone = await roundTrip(newJob({ memoryMb: 16 }));
  const shared = await withThreadedJob({ store }, roundTrip, { size: 3, script });
  const unnamed = (data) => mapBlobs(data, ({ bytes }) => ({ blob: '', bytes }));
  expect(unnamed(shared)).toEqual(unnamed(alone));
  for (const [index, blob] of blobsIn(alone).entries()) {
    const [one, other] = await Promise.all(
      [blob, blobsIn(shared)[index]].map((ref) => getBlob(store, ref, Uint8Array)),
    );
    expect(Buffer.compare(one, other)).toBe(0);
  }
});

test('wide records, of which a bucket holds fewer, come back exactly', async () => {
  const fill = (row, index) => row.fill(index, 20).writeInt32LE((index * 7919) % 1009, 4 * (index % 3));
  const wide = lasOf({ format: 0, count: 125_000, spare: 255, fill });
  const { path } = await write(await cloudOf(file('wide.las', wide)), 'wide.laz');
  const again = await write(await cloudOf(path), 'wide-again.las');
  expect(partsOfLas(readFileSync(again.path)).points.equals(partsOfLas(wide).points)).toBe(true);
});

test.each([
  [[0.25, 0.5, 0.75], 'int32'],
  [[0.25, 0.5, 0.8], 'float64'],
])('the points %j of a binary PLY with a grid are stored as %s, and come back exactly', async (last, type) => {
  const properties = ['x', 'y', 'z'].map((axis) => `property double ${axis}\n`).join('');
  const head = `ply\nformat binary_little_endian 1.0\ncomment grid 0.25 0.25 0.25 0 0 0\nelement vertex 3\n${properties}`;
  const points = Buffer.from(Float64Array.of(9, 8, 7, -1, 0.5, 3, ...last).buffer);
  const cloud = await cloudOf(file('grid.ply', Buffer.concat([Buffer.from(`${head}end_header\n`), points])));
  expect(cloud.coordinates.type).toBe(type);
  expect(readFileSync((await write(cloud, 'grid-again.ply')).path).subarray(-points.length)).toEqual(points);
});
