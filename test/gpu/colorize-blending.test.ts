import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { shownColors, UNSEEN_COLOR } from '../../compute/display/colors.ts';
import { readColumn } from '../../compute/geometry/attribute.ts';
import { buildCloudFromColumns } from '../../compute/geometry/cloud/from-columns.ts';
import { camerasAt, colorized, FOCAL, HEIGHT, photos, WIDTH } from '../support/colorized.ts';
import { valuesOf } from '../support/contents.ts';
import { housesWithEaves, trees } from '../support/hard-scenes.ts';
import { paint, pngOf, tiffOf } from '../support/photos.ts';
import {
  colorByTrueVisibility,
  colorGap as gap,
  PART_COLORS,
  photoFiles,
  scoreWalls,
  tracePhoto,
  WRONG_COLOR,
} from '../support/traced-photos.ts';
import { samplePanel } from '../support/traced-town.ts';
import { newJob, read, store, write } from '../support/workspace.ts';

const cloudOf = (points) => buildCloudFromColumns(newJob(), Float64Array.from(points.flat()));
const field = samplePanel({ corner: [-12, -7, 0], a: [24, 0, 0], b: [0, 14, 0] }, 0.25, 'jittered', seededRandom(2));
const cloud = await cloudOf(field);
/** Each photo covers 16 by 12 of the field. */
const flight = camerasAt(
  Object.fromEntries(Array.from({ length: 8 }, (_, at) => [at, [5 * (at % 4) - 7.5, at < 4 ? -2.5 : 2.5, 10]])),
);

/** `shows` takes a place on the field and a photo's index. */
function photosOf(cameras, shows, fileOf = (painter) => pngOf(WIDTH, HEIGHT, painter), extension = 'png') {
  const painterOf =
    ({ centre: [x, y, z] }, at) =>
    (u, v) =>
      shows([x + (z * (u - WIDTH / 2)) / FOCAL, y - (z * (v - HEIGHT / 2)) / FOCAL], at, u);
  return Object.fromEntries(
    cameras.cameras.map((camera, at) => [`${camera.name}.${extension}`, fileOf(painterOf(camera, at))]),
  );
}
const floatTiff = (painter) => tiffOf(WIDTH, HEIGHT, paint(Float32Array, WIDTH, HEIGHT, painter));

async function colorsOf(data) {
  const values = await valuesOf(data, 'color');
  return Array.from({ length: values.length / 3 }, (_, at) => values.slice(3 * at, 3 * at + 3));
}
const widestRange = (colors) =>
  Math.max(
    ...[0, 1, 2].map((c) => Math.max(...colors.map((rgb) => rgb[c])) - Math.min(...colors.map((rgb) => rgb[c]))),
  );

/** A value out of 255 with its light multiplied, as IEC 61966-2-1 encodes it and as a plain power does. */
const EXPOSERS = {
  sRGB: (value, gain) => (value + 14.025) * gain ** (1 / 2.4) - 14.025,
  'a power': (value, gain) => value * gain ** (1 / 2.2),
};

describe('balance', () => {
  const isPond = ([x, y]) => Math.abs(x) < 9 && Math.abs(y) < 1.5;
  const scene = (place) => (isPond(place) ? [50, 60, 90] : [170, 160, 140]);
  const isClear = ([x, y]) => isPond([x - 0.5, Math.abs(y) - 0.5]) === isPond([x + 0.5, Math.abs(y) + 0.5]);

  test.each([
    ['sRGB', 8, 1],
    ['a power', 8, 2],
    ['sRGB', 16, 3],
  ])('photos a stop apart, with casts, leave even surfaces even: %s in %d bits', async (encoding, depth, seed) => {
    const random = seededRandom(seed);
    const gains = flight.cameras.map((_, at) =>
      [0, 1, 2].map(() => 2 ** ((at % 3) / 2 - 0.5 + 0.3 * (random() - 0.5))),
    );
    const full = depth === 8 ? 1 : 257;
    const shows = (place, at) => scene(place).map((value, c) => full * EXPOSERS[encoding](value, gains[at][c]) + 0.5);
    const images = photos(photosOf(flight, shows, (painter) => pngOf(WIDTH, HEIGHT, painter, depth)));
    const { data, facts } = await colorized({ cloud, cameras: flight }, images);
    const colors = (await colorsOf(data)).map((color) => color.map((value) => value / full));
    for (const part of [isPond, (place) => !isPond(place)]) {
      const isWithin = ([x, y]) => part([x, y]) && isClear([x, y]) && Math.abs(Math.abs(x) - 9) > 0.5;
      const even = colors.filter((_, at) => isWithin(field[at]) && Math.abs(Math.abs(field[at][1]) - 1.5) > 0.5);
      expect(widestRange(even)).toBeLessThanOrEqual(2);
      expect(gap(even[0], scene(field.find(isWithin)))).toBeLessThan(8);
    }
    expect(Math.abs(facts.stopsBalanced - 1)).toBeLessThan(0.25);
  });

  test('measurements are never adjusted, nor colours when that is asked', async () => {
    const cameras = camerasAt({ a: [-6, 0, 10], b: [6, 0, 10] });
    const images = photos(photosOf(cameras, (_, at) => [100 + 40 * at]));
    const heat = await valuesOf((await colorized({ cloud, cameras }, images, { fields: 'heat' })).data, 'heat');
    const colors = await colorsOf((await colorized({ cloud, cameras }, images, { balance: false })).data);
    const alone = [...field.keys()].filter((at) => Math.abs(field[at][0]) > 2.1 && Math.abs(field[at][1]) < 5.9);
    const truth = alone.map((at) => (field[at][0] < 0 ? 100 : 140));
    expect(alone.map((at) => heat[at])).toEqual(truth);
    expect(alone.map((at) => colors[at][0])).toEqual(truth);
  });

  test("a photo's border leaves no line, even where nothing can even the photos out", async () => {
    const cameras = camerasAt({ a: [-4, 0, 10], b: [4, 0, 10] });
    const images = photosOf(cameras, (_, at) => [20 * at], floatTiff, 'tif');
    const values = await valuesOf((await colorized({ cloud, cameras }, images)).data, 'value');
    const justInside = values.filter((_, at) => Math.abs(field[at][0] + 3.95) < 0.05 && Math.abs(field[at][1]) < 3);
    expect(justInside.length).toBeGreaterThan(3);
    expect(Math.max(...justInside)).toBeLessThan(0.5);
  });

  test('a photo that is burnt out in places does not grey the white that the others see', async () => {
    const shows = ([x], at) => [Math.min(255, EXPOSERS.sRGB(Math.abs(x) < 1.5 ? 235 : 100, at === 1 ? 2 : 1) + 0.5)];
    const colors = await colorsOf((await colorized({ cloud, cameras: flight }, photosOf(flight, shows))).data);
    const white = colors.filter((_, at) => Math.abs(field[at][0]) < 1);
    expect(Math.max(...white.map((color) => gap(color, [235, 235, 235])))).toBeLessThanOrEqual(2);
  });
});

describe('a passing car', () => {
  const isCar = ([x, y], at) => at === 1 && Math.abs(x + 2.5) < 2 && Math.abs(y + 2.5) < 1;
  const road = ([x, y]) => 100 + 2 * x + y;

  test.each(['mean', 'best'])('leaves no colour, though its photo is the best placed (%s)', async (blend) => {
    const images = photosOf(flight, (place, at) =>
      isCar(place, at) ? [200, 30, 30] : Array(3).fill(road(place) + 0.5),
    );
    const colors = await colorsOf((await colorized({ cloud, cameras: flight }, images, { blend })).data);
    const isOpen = (at) =>
      Math.abs(Math.abs(field[at][0] + 2.5) - 2) > 0.2 && Math.abs(Math.abs(field[at][1] + 2.5) - 1) > 0.2;
    expect(
      Math.max(...colors.map((color, at) => (isOpen(at) ? gap(color, Array(3).fill(road(field[at]))) : 0))),
    ).toBeLessThan(1.5);
  });

  test('leaves no heat, and shows in the spread, whatever the budget', async () => {
    const images = photos(photosOf(flight, (place, at) => [isCar(place, at) ? 60 : road(place) / 5], floatTiff, 'tif'));
    const [ample, tight] = [
      (await colorized({ cloud, cameras: flight }, images)).data,
      (await colorized({ cloud, cameras: flight }, images, {}, { memoryMb: 1 })).data,
    ];
    const [values, spreads] = [await valuesOf(ample, 'value'), await valuesOf(ample, 'value_spread')];
    expect(Math.max(...values.map((value, at) => Math.abs(value - road(field[at]) / 5)))).toBeLessThan(0.5);
    expect(Math.max(...spreads)).toBeGreaterThan(10);
    expect(await valuesOf(tight, 'value')).toEqual(values);
  });
});

test.each(['ply', 'las'])(
  'points with no colour are told from black ones, also once saved as %s',
  async (extension) => {
    const cameras = camerasAt({ a: [0, 0, 10] });
    const { data: result } = await colorized(
      { cloud, cameras },
      photosOf(cameras, () => [0, 0, 0]),
    );
    const { data } = await read((await write(result, `black.${extension}`)).path);
    const isSeen = field.map(([x, y]) => Math.abs(x) < 8 && Math.abs(y) < 6);
    expect((await valuesOf(data, 'color_views')).map(Boolean)).toEqual(isSeen);
    expect((await colorsOf(data)).map((color) => color.some(Boolean))).toEqual(isSeen);
    const color = data.attributes.find(({ name }) => name === 'color');
    const shown = shownColors(color, data.attributes, await readColumn(store, color, 0, data.pointCount));
    const reds = shown.filter((_, at) => at % 3 === 0);
    expect(new Set(reds)).toEqual(new Set([1, UNSEEN_COLOR[0]]));
    expect(reds.filter((red) => red === 1)).toHaveLength(isSeen.filter(Boolean).length);
  },
);

describe('noisy clouds', () => {
  const photograph = (scene) => {
    const pixels = scene.cameras.cameras.map((camera) => tracePhoto(scene, camera));
    return { pixels, images: photos(photoFiles(scene, pixels)) };
  };
  const mapped = async (scene, images) =>
    colorsOf((await colorized({ cloud: await cloudOf(scene.points), cameras: scene.cameras }, images)).data);
  const pointsOf = ({ owners }, part) => [...owners.keys()].filter((at) => owners[at].part === part);
  let houses: ReturnType<typeof photograph>;

  test.each([0, 0.25, 0.5, 1])(
    'walls under eaves are about as right as true visibility has them, at noise %d',
    async (noise) => {
      const scene = housesWithEaves({ noise });
      houses ??= photograph(scene);
      const walls = scoreWalls(scene, houses.pixels, await mapped(scene, houses.images));
      expect(walls.wrong).toBeLessThanOrEqual(1.5 * walls.trulyWrong);
      expect(walls.colored).toBeGreaterThan(0.9 * walls.trulyColored);
    },
  );

  test('foliage that is in view gets its colour', async () => {
    const scene = trees({ noise: 0.5 });
    const { pixels, images } = photograph(scene);
    const colors = await mapped(scene, images);
    const inView = pointsOf(scene, 'foliage').filter((at) => colorByTrueVisibility(scene, pixels, at));
    const green = inView.filter((at) => gap(colors[at], PART_COLORS.foliage) < WRONG_COLOR);
    expect(green.length).toBeGreaterThan(0.97 * inView.length);
  });
});
