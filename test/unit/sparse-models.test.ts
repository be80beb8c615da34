import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { readModel } from '../../compute/formats/read-model.ts';
import { nodeFiles } from '../../compute/hosts/node/file-system.ts';
import { openProjectFile, saveProjectFile } from '../../compute/hosts/node/project-files.ts';
import { toolNamed } from '../../compute/tools/registry.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { edit } from '../support/solids.ts';
import { file, folder, newJob, read, write } from '../support/workspace.ts';

const random = seededRandom(5);

/** Where a camera with no distortion sees a point. The pose is a quaternion and a translation. */
function pixelOf([w, x, y, z, ...shift], [focal, cx, cy], [a, b, c]) {
  const [u, v, depth] = [
    (1 - 2 * (y * y + z * z)) * a + 2 * (x * y - w * z) * b + 2 * (x * z + w * y) * c + shift[0],
    2 * (x * y + w * z) * a + (1 - 2 * (x * x + z * z)) * b + 2 * (y * z - w * x) * c + shift[1],
    2 * (x * z - w * y) * a + 2 * (y * z + w * x) * b + (1 - 2 * (x * x + y * y)) * c + shift[2],
  ];
  return [cx + (focal * u) / depth, cy + (focal * v) / depth];
}

/** A text model whose ids have gaps and are out of order. */
function modelFile(name, pointCount) {
  const lenses = { 4: [500, 320, 240], 2: [800, 320, 240] };
  const images = [7, 3, 12].map((id, at) => ({
    id,
    pose: [Math.cos(0.1 * at), 0, Math.sin(0.1 * at), 0, at, 0.5, 9],
    lens: at === 1 ? 2 : 4,
    keypoints: [[1.5, 2.5, -1]],
  }));
  const points = Array.from({ length: pointCount }, (_, at) => {
    const [id, position] = [3 * (pointCount - at), [random(), random(), random()]];
    const track = images
      .filter((_, image) => (at + image) % 4 > 0)
      .flatMap((image) => [
        image.id,
        image.keypoints.push([...pixelOf(image.pose, lenses[image.lens], position), id]) - 1,
      ]);
    return [id, ...position, at % 256, 7, 255, random(), ...track].join(' ');
  });
  file(`${name}/points3D.txt`, `${points.join('\n')}\n`);
  file(
    `${name}/cameras.txt`,
    `4 SIMPLE_PINHOLE 640 480 ${lenses[4].join(' ')}\n2 RADIAL 640 480 ${lenses[2].join(' ')} 0 0\n`,
  );
  const lines = images.map(
    ({ id, pose, lens, keypoints }) =>
      `${id} ${pose.join(' ')} ${lens} ${name}${id}.jpg\n${keypoints.flat().join(' ')}\n`,
  );
  return file(`${name}/images.txt`, lines.join(''));
}

function parsed(path) {
  const rows = (name) =>
    readFileSync(join(dirname(path), name), 'utf8')
      .split('\n')
      .slice(0, -1)
      .filter((line) => !line.startsWith('#'))
      .map((line) => line.split(' ').map((word) => (Number.isNaN(Number(word)) ? word : Number(word))));
  const lines = rows('images.txt');
  const images = lines.flatMap((row, at) =>
    at % 2 ? [] : { id: row[0], pose: row.slice(1, 8), lens: row[8], keypoints: lines[at + 1] },
  );
  return { lenses: rows('cameras.txt'), images, points: rows('points3D.txt') };
}

/** Each observation's keypoint must name its point, and lie where its camera sees that point. */
function worstReprojection({ lenses, images, points }) {
  let worst = 0;
  for (const [id, x, y, z, , , , , ...track] of points) {
    for (let at = 0; at < track.length; at += 2) {
      const { pose, lens, keypoints } = images.find((image) => image.id === track[at]);
      const [u, v, point] = keypoints.slice(3 * track[at + 1], 3 * track[at + 1] + 3);
      const seen = pixelOf(pose, lenses.find(([own]) => own === lens).slice(4), [x, y, z]);
      worst = Math.max(worst, point === id ? Math.hypot(seen[0] - u, seen[1] - v) : Infinity);
    }
  }
  return worst;
}

describe('a COLMAP model', async () => {
  // More points than one run, and more keypoints than one window of a binary file.
  const [large, small] = [modelFile('large', 60_000), modelFile('small', 40)];
  const { data } = await read(small);
  const written = async (set, name) => parsed((await write(set, `${name}/images.txt`)).path);
  const withoutPoses = ({ lenses, images, points }) =>
    JSON.stringify([lenses, images.map(({ pose: _, ...rest }) => rest), points]);

  test('is the same after a project, a binary model and a text one', async () => {
    const layer = { id: 'a', name: 'a', visible: true, made: { type: 'file', path: large }, units: 'unknown', up: 'z' };
    const project = join(folder, 'cameras.mwproj');
    await saveProjectFile(newJob(), { layers: [{ ...layer, data: (await read(large)).data }] }, project);
    const [opened] = (await openProjectFile(newJob(), project)).layers;
    const binary = await read((await write(opened.data, 'binary/images.bin')).path);
    expect(withoutPoses(await written(binary.data, 'text')) === withoutPoses(parsed(large))).toBe(true);
  });

  test.each([
    ['transform', { rotate: [20, 30, 40], scale: 2.5, move: [500, -40, 7] }],
    ['place-cameras', { shift: [1000, 2000, -47.3] }],
  ])('has its points moved with its cameras by %s', async (tool, parameters) => {
    const moved = await written((await edit(tool, [data], parameters)).data, tool);
    expect([moved.points.length, Math.abs(moved.points[0][1]) > 100]).toEqual([40, true]);
    expect(worstReprojection(moved)).toBeLessThan(1e-6);
  });

  test('keeps the observations of each part of a merge', async () => {
    const { sparseModels: _, ...bare } = data;
    const other = (await edit('transform', [data], { move: [5, 0, 0] })).data;
    const inputs = { layers: bare, 'layers#2': data, 'layers#3': other };
    const merged = await written((await runTool(newJob(), toolNamed('merge'), inputs, {})).data, 'merged');
    const ids = [merged.lenses.map(([id]) => id), merged.images.map(({ id }) => id), merged.points.map(([id]) => id)];
    expect(ids.map((some) => new Set(some).size)).toEqual([6, 9, 80]);
    expect(merged.points.flat().length).toBe(2 * parsed(small).points.flat().length);
    expect(worstReprojection(merged)).toBeLessThan(1e-6);
  });

  test('loses the observations of an image that was deleted from its file', async () => {
    const path = modelFile('edited', 40);
    file('edited/images.txt', readFileSync(path, 'utf8').split('\n').slice(2).join('\n'));
    expect(worstReprojection(await written((await read(path)).data, 'mended'))).toBeLessThan(1e-6);
  });

  test("does not leave an older model's frames to override its poses", async () => {
    const frames = file('over/frames.txt', '');
    await write(data, 'over/images.txt');
    expect(existsSync(frames)).toBe(false);
  });

  test('has its points passed over where only poses are needed', async () => {
    const poses = await readModel(newJob(), nodeFiles, small, ['cameras'], { posesOnly: true });
    expect(poses.data).toEqual({ ...data, sparseModels: undefined });
  });
});

test("an OpenSfM reconstruction's points go to the map with its cameras", async () => {
  const reconstruction = {
    cameras: { one: { projection_type: 'perspective', width: 40, height: 30, focal: 1, k1: 0, k2: 0 } },
    shots: { 'a.jpg': { camera: 'one', rotation: [0, 0, 0], translation: [0, 0, 0] } },
    points: { 8: { coordinates: [3, 4, 12], color: [10, 20, 30] } },
    reference_lla: { longitude: 9, latitude: 50, altitude: 0 },
  };
  const { data } = await read(file('sfm/reconstruction.json', JSON.stringify([reconstruction])));
  const { points } = parsed((await write((await edit('place-cameras', [data])).data, 'sfm-placed/images.txt')).path);
  // On the central meridian of UTM zone 32, which scales by 0.9996.
  expect(points).toEqual([
    [1, expect.closeTo(500_002.9988, 3), expect.closeTo(5_538_634.7, 1), expect.closeTo(12, 3), 10, 20, 30, -1],
  ]);
});
