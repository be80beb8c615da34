// Voxelize's solid and Clean, on meshes with missing faces and with faces that are there more than once.
import { describe, expect, test } from 'vitest';
import { bytesOf } from '../../compute/core/scalars.ts';
import { buildMesh, type RawMesh } from '../../compute/geometry/build-mesh.ts';
import { plainMaterial } from '../../compute/geometry/material.ts';
import { vectorAt, vectorsIn } from '../../compute/geometry/vector.ts';
import { box, flipped, joined, shattered } from '../support/damage.ts';
import { ball, sheet, soup } from '../support/shapes.ts';
import { edit } from '../support/solids.ts';
import { cornerValuesOf } from '../support/textured.ts';
import { mapped, moved, reversedQuads, revolved, revolvedVolume, shuffled, toSurvey } from '../support/turned-parts.ts';
import { newJob } from '../support/workspace.ts';

const run = async (tool: string, raw: RawMesh, parameters = {}) =>
  (await edit(tool, [await buildMesh(newJob(), { ...raw, points: raw.points.slice() })], parameters)).facts;
const solidVolume = async (raw: RawMesh) =>
  (await run('voxelize', mapped(raw, toSurvey), { solid: true, voxelSize: [0.25] })).volume;
const outline = (text: string) => text.split(' ').map((corner) => corner.split(',').map(Number));
const STRAY = soup([900, 0, 0, 900.1, 0, 0, 900, 0.1, 0]);
const WASHER = '4,0 10,0 10,3 4,2.5';

describe('a missing face', () => {
  describe.each([
    ['a sunken top', WASHER, [2]],
    ['a flat top', '4,0 10,0 10,3 4,3', [2]],
    ['a raised top', '4,0 10,0 10,3 4,6', [2]],
    ['a funnel round a small bore', '1,0 10,0 10,8 1,3', [2]],
    ['a nozzle', '2,0 6,0 6,2 2,20', [2]],
    ['a top and a bottom', '4,0.5 10,0 10,5 4,4', [0, 2]],
    ['a countersink', '3,0 10,0 10,6 5,6 3,4', [3]],
    ['the floor of a counterbore', '2,0 10,0 10,8 6,8 6,5 2,4', [4]],
    ['the wall of a bore', '3,0 10,0 10,8 3,8', [3]],
    ['the wall of a bore under a sunken top', WASHER, [3]],
    ['the wall of a blind bore', '0,0 8,0 8,8 4,8 4,3 0,3', [3]],
    ['the outer wall', WASHER, [1]],
    ['the shoulder of a shaft', '0,0 8,0 8,4 3,6 3,12 0,12', [2]],
    ['both ends of a bottle', '0,0 8,0 8,3 3,4 3,5 0,5', [0, 4]],
    ['both ends of a cone', '0,0 10,0 4,3 0,3', [0, 2]],
    ['the base and the crown of a low dome', '0,0 10,0 7,2.5 2,4 0,4', [0, 3]],
    ['the base and the floor of a shallow blind hole', '0,0 6,0 6,16 2,16 2,13 0,13', [0, 4]],
  ])('%s', (_, text, missing) => {
    const truth = revolvedVolume(outline(text), 24);
    const part = revolved(outline(text), 24, missing);

    test('is put back in the solid', async () => {
      for (const mesh of [part, shuffled(flipped(part)), flipped(part, 0.1), shattered(part, 1e-4)])
        expect(Math.abs((await solidVolume(mesh)) / truth - 1)).toBeLessThan(0.01);
    });

    test('is put back by Clean, or left open', async () => {
      const facts = await run('clean', shuffled(mapped(part, toSurvey)));
      if (facts.closed) expect(facts.volume / truth).toBeCloseTo(1, 4);
      // A base that is over half of the area is taken for a sheet's outline.
      else expect([missing[0], text.slice(0, 3)]).toEqual([0, '0,0']);
    });
  });

  test('with three bores in it leaves all three open', async () => {
    const places = [-8, 0, 8].map((x) => [x, x / 4, 0]);
    const slope = ([x, y, z]) => [x, y, z * (1 + x / 40 - y * y * 0.0005)];
    const sides = revolved(outline('0,0 14,0 14,4 0,4'), 32, [0, 2]);
    const bores = places.map((at) => moved(flipped(revolved(outline('0,0 2,0 2,4 0,4'), 16, [0, 2])), at));
    const plate = mapped(joined(sides, ...bores), slope);
    expect(await run('clean', plate)).toMatchObject({ closed: true, manifold: true, genus: 3, holesFilled: 2 });
    expect((await solidVolume(plate)) / (await run('clean', plate)).volume).toBeCloseTo(1, 1.7);
  });

  test('stays open in Clean if one of its rims is too long, where a lid would seal the bore', async () => {
    const sides = revolved(outline('0,0 10,0 10,3 0,3'), 64, [0, 2]);
    const bore = flipped(revolved(outline('0,0 1,0 1,3 0,3'), 16, [0, 2]));
    expect(await run('clean', joined(sides, bore))).toMatchObject({ holesFilled: 0 });
  });
});

describe('faces that are there more than once', () => {
  const cube = (side: number, at = [0, 0, 0], cuts = 1) => moved(box([-1, -1, -1], [1, 1, 1], cuts), at, side / 2);
  const twoSided = (mesh: RawMesh) => joined(mesh, flipped(mesh));
  const firstOf = (mesh: RawMesh, count: number) => ({ ...mesh, indices: mesh.indices.subarray(0, 3 * count) });
  const jacket = joined(cube(20), flipped(cube(12)));
  const washer = revolved(outline(WASHER), 24);
  const washerVolume = revolvedVolume(outline(WASHER), 24);
  const blocks = joined(...Array.from({ length: 32 }, (_, at) => cube(4, [4 * (at & 3), at & 12, 4 * (at >> 4)])));

  describe.each([
    ['a two-sided part beside another', joined(cube(20), twoSided(cube(10, [20, 0, 0]))), 9000],
    ['two-sided quads', joined(cube(20), cube(10, [20, 0, 0], 2), reversedQuads(cube(10, [20, 0, 0], 2))), 9000],
    ['a two-sided washer of quads', joined(washer, reversedQuads(washer)), washerVolume],
    ['a two-sided part on a face of another', joined(cube(10), twoSided(cube(10, [10, 0, 0]))), 2000],
    ['a two-sided part on an edge of another', joined(cube(10), twoSided(cube(10, [10, 10, 0]))), 2000],
    ['a two-sided hollow part', twoSided(jacket), 6272],
    ['a two-sided part in a cavity', joined(jacket, twoSided(cube(6))), 6488],
    [
      'a part with half its faces two-sided',
      joined(cube(10, [0, 0, 0], 2), flipped(firstOf(cube(10, [0, 0, 0], 2), 24))),
      1000,
    ],
    ['a bore whose wall is there twice', joined(washer, revolved(outline(WASHER), 24, [0, 1, 2])), washerVolume],
    ['a core in a jacket', joined(jacket, cube(12)), 8000],
    ['a core that is split otherwise', joined(jacket, flipped(reversedQuads(cube(12)))), 8000],
    ['a core and a jacket, both twice', joined(jacket, cube(12), jacket, cube(12)), 8000],
    [
      'a plug in a blind bore',
      joined(revolved(outline('0,0 8,0 8,8 4,8 4,3 0,3'), 24), revolved(outline('0,3 4,3 4,8 0,8'), 24)),
      revolvedVolume(outline('0,0 8,0 8,8 0,8'), 24),
    ],
    [
      'a shaft in a bush',
      joined(revolved(outline('4,0 8,0 8,9 4,9'), 24), revolved(outline('0,0 4,0 4,9 0,9'), 24)),
      revolvedVolume(outline('0,0 8,0 8,9 0,9'), 24),
    ],
    ['stacked blocks', blocks, 2048],
    ['stacked two-sided blocks', twoSided(blocks), 2048],
  ])('%s', (_, mesh, truth) => {
    const orders = [mesh, shuffled(mesh), shuffled(flipped(mesh), 2)];

    test('is solid', async () => {
      for (const raw of orders) expect(Math.abs((await solidVolume(raw)) / truth - 1)).toBeLessThan(0.01);
    });

    test('keeps its volume in Clean', async () => {
      for (const raw of orders) {
        const facts = await run('clean', mapped(raw, toSurvey));
        expect(facts).toMatchObject({ closed: true, oriented: true, holesFilled: 0 });
        expect(facts.volume / truth).toBeCloseTo(1, 4);
      }
    });
  });

  test('a two-sided part with a missing face is solid', async () => {
    const open = twoSided(revolved(outline(WASHER), 24, [2]));
    expect(Math.abs((await solidVolume(shuffled(open))) / washerVolume - 1)).toBeLessThan(0.01);
  });

  test('bodies that overlap keep the face that they share', async () => {
    const low = box([0, 0, 0], [4, 4, 2]);
    const cone = mapped(low, ([x, y, z]) => (z > 0 ? [x / 2 + 1, y / 2 + 1, 6] : [x, y, z]));
    expect(await run('clean', joined(low, cone))).toMatchObject({
      duplicatesRemoved: 0,
      volume: expect.closeTo(88, 5),
    });
  });

  test('a two-sided sheet of quads keeps one whole side', async () => {
    const front = sheet(4, (u, v) => [u, v, 0.2 * u * v]);
    const facts = await run('clean', joined(front, reversedQuads(front)));
    expect(facts).toMatchObject({ duplicatesRemoved: 32, borderEdges: 16, manifold: true, oriented: true });
  });

  test('Clean keeps a core of another material as a body of its own', async () => {
    const materials = [plainMaterial('jacket'), plainMaterial('core')];
    const mesh = { ...joined(jacket, cube(12)), materials, triangleMaterials: new Uint16Array(36).fill(1, 24) };
    expect(await run('clean', mesh)).toMatchObject({
      duplicatesRemoved: 0,
      facesFlipped: 0,
      volume: expect.closeTo(8000, 6),
    });
  });
});

describe('one stray triangle far away', () => {
  test('does not widen what Clean welds', async () => {
    const sheets = joined(...[0, 4e-4].map((z) => sheet(2, (u, v) => [u, v, z])));
    expect(await run('clean', joined(sheets, STRAY))).toMatchObject({ weldedVertices: 0 });
  });

  test('does not make closing zip two openings together', async () => {
    const cups = [0, 7].map((z) => revolved(outline(`0,${z} 4,${z} 4,${z + 4} 0,${z + 4}`), 24, [z > 0 ? 0 : 2]));
    const volumeOf = async (mesh) => (await run('voxelize', mesh, { solid: true, voxelSize: [0.25] })).volume;
    expect(await volumeOf(joined(...cups, STRAY))).toBe(await volumeOf(joined(...cups)));
  });
});

test('a patch across a texture seam keeps each triangle to one chart', async () => {
  const whole = box([0, 0, 0], [8, 8, 8], 8);
  const faces = vectorsIn(whole.indices).map((face) => face.map((vertex) => vectorAt(whole.points, vertex)));
  const kept = faces.filter(
    (face) => !face.every(([x, y, z]) => z === 8 && Math.abs(x - 4) <= 2 && Math.abs(y - 4) <= 1),
  );
  const uvs = kept.flatMap((face) =>
    face.flatMap(([x, y]) => [x / 80 + (face.some(([at]) => at > 4) ? 0.8 : 0), y / 80]),
  );
  const columns = [{ name: 'uv', type: 'float32', components: 2, bytes: bytesOf(Float32Array.from(uvs)) } as const];
  const { data, facts } = await edit('clean', [await buildMesh(newJob(), { ...soup(kept.flat(2)), columns })]);
  expect(facts).toMatchObject({ closed: true, holesFilled: 1 });
  const us = vectorsIn((await cornerValuesOf(data, 'uv')).filter((_, at) => at % 2 === 0));
  expect(us.filter((three) => Math.max(...three) - Math.min(...three) > 0.1)).toEqual([]);
});

test('a ball that lacks both poles is no bead', async () => {
  const { points, indices } = ball(9, 10);
  const isOnPole = (triangle) => [0, 1, 2].every((k) => Math.abs(points[3 * indices[3 * triangle + k] + 2]) > 9);
  const open = { points, indices: indices.filter((_, corner) => !isOnPole(Math.floor(corner / 3))) };
  expect((await solidVolume(open)) / (await solidVolume({ points, indices }))).toBeGreaterThan(0.98);
});
