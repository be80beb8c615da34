import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { photoPreview } from '../../compute/algorithms/photo-mapping/tasks.ts';
import { seededRandom } from '../../compute/core/random.ts';
import { getBlob } from '../../compute/core/store.ts';
import { readPhoto } from '../../compute/formats/photos/read-photo.ts';
import { buildCloudFromColumns } from '../../compute/geometry/cloud/from-columns.ts';
import { nodeFiles } from '../../compute/hosts/node/file-system.ts';
import { tasksInPlace } from '../../compute/tools/tasks.ts';
import { BACKENDS } from '../support/backends.ts';
import { camerasAt, colorized, FOCAL, HEIGHT, LENS, photos, WIDTH } from '../support/colorized.ts';
import { valuesOf } from '../support/contents.ts';
import { exifSegment, flirSegments, jpegOf, paint, pngOf, tiffOf, tiffWithTags } from '../support/photos.ts';
import { hasRealFiles, realFile } from '../support/real-files.ts';
import { samplePanel } from '../support/traced-town.ts';
import { newJob, read, store, write } from '../support/workspace.ts';

const random = seededRandom(8);
const floor = samplePanel({ corner: [-4, -3, 0], a: [8, 0, 0], b: [0, 6, 0] }, 0.2, 'jittered', random);
const cellar = samplePanel({ corner: [-2, -2, -3], a: [4, 0, 0], b: [0, 4, 0] }, 0.2, 'jittered', random);
const cloud = await buildCloudFromColumns(newJob(), Float64Array.from([...floor, ...cellar].flat()));
const one = (name) => camerasAt({ [name]: [0, 0, 10] });
/** Where the camera of `one` has a point of the floor. */
const placeOf = ([x, y]) => [WIDTH / 2 + (FOCAL * x) / 10, HEIGHT / 2 - (FOCAL * y) / 10];
const ramp = (u, v) => [2 * u + 20, 2 * v + 50, 77];

function run(cameras, contents, parameters = {}, { input = cloud, ...setting } = {}) {
  return colorized({ cloud: input, cameras }, contents, parameters, setting);
}

/** The greatest error of an attribute over the floor, or over the points of it that count. */
async function worstError(data, name, truthAt, counts = (_) => true) {
  const [values, truth] = [await valuesOf(data, name), floor.flatMap(truthAt)];
  const pointOf = (at) => floor[Math.floor((at * floor.length) / truth.length)];
  return Math.max(...truth.map((value, at) => (counts(pointOf(at)) ? Math.abs(values[at] - value) : 0)));
}

const rampAt = (point) => ramp(...placeOf(point));

describe.each(BACKENDS)('colorize on $name', ({ gpu }) => {
  test('seen points take the colour of their place in the photo, and hidden ones take none', async () => {
    const { data, facts } = await run(one('a.png'), { 'a.png': pngOf(WIDTH, HEIGHT, ramp) }, {}, { gpu });
    expect(facts.colored).toBe(floor.length);
    expect(await worstError(data, 'color', rampAt)).toBeLessThan(0.501);
    expect(new Set((await valuesOf(data, 'color')).slice(3 * floor.length))).toEqual(new Set([0]));
  });

  test.skipIf(!hasRealFiles)("Berlin's photos give back its reconstruction's colours", async () => {
    const path = realFile('cameras/opensfm_berlin/reconstruction.json');
    const points = Object.values(JSON.parse(readFileSync(path, 'utf8'))[0].points);
    const input = await buildCloudFromColumns(
      newJob(),
      Float64Array.from(points.flatMap(({ coordinates }) => coordinates)),
    );
    const { data, facts } = await run((await read(path)).data, join(dirname(path), 'images'), {}, { input, gpu });
    const truth = points.flatMap(({ color }) => color);
    // Points that stay black count as errors.
    const errors = Float64Array.from(await valuesOf(data, 'color'), (value, at) => Math.abs(value - truth[at])).sort();
    expect(facts.colored).toBeGreaterThan(0.9 * points.length);
    expect(errors[errors.length >> 1]).toBeLessThanOrEqual(10);
  });
});

describe('calibrations', () => {
  const withLens = (terms) => ({ ...one('a.png'), lenses: [{ ...LENS, ...terms }] });
  const sized = (width) => ({ 'a.png': pngOf(width, Math.round(0.75 * width), () => [9, 9, 9]) });

  test('with a distorted lens, a photo of an odd size is taken to be undistorted', async () => {
    const bent = withLens({ radial: [-0.1, 0, 0] });
    for (const width of [92, 75]) await expect(run(bent, sized(width))).rejects.toThrow(/undistorted copies.*a.png/);
    for (const width of [80, 60, 53, 37, 160]) expect((await run(bent, sized(width))).facts.photos).toBe(1);
    expect((await run(bent, sized(92), { anyScale: true })).facts.photos).toBe(1);
    expect((await run(one('a.png'), sized(92))).facts.photos).toBe(1);
  });

  test('corrections that are not applied are refused where they would show', async () => {
    const shifted = (pixels) => withLens({ unapplied: [{ name: 'Fourier corrections', pixels }] });
    await expect(run(shifted(5), sized(80))).rejects.toThrow('Fourier corrections are not applied');
    expect((await run(shifted(0.5), sized(80))).facts.photos).toBe(1);
    expect((await run(shifted(5), sized(80), { maxPixelError: 0 })).facts.photos).toBe(1);
  });

  test.each(BACKENDS)('p3 and p4 decide what is in the photo, on $name', async ({ gpu }) => {
    const cameras = withLens({ cx: 60, tangential: [0, 0.01], tangentialGrowth: [20, 50] });
    const isInside = ([x, y]) => {
      const r2 = (x * x + y * y) / 100;
      return 60 + FOCAL * (x / 10 + 0.01 * (r2 + (2 * x * x) / 100) * (1 + 20 * r2 + 50 * r2 * r2)) < WIDTH;
    };
    expect((await run(cameras, sized(80), {}, { gpu })).facts.colored).toBe(floor.filter(isInside).length);
  });
});

describe('photos', () => {
  test('16-bit RGBA is colour, unless its fourth band is given a name', async () => {
    const tags = { 256: [8], 257: [6], 258: [16, 16, 16, 16], 262: [2], 277: [4], 338: [2] };
    const tiff = (last) => ({
      'a.tif': tiffWithTags(
        tags,
        new Uint8Array(paint(Uint16Array, 8, 6, () => [51_400, 25_700, 12_850, last]).buffer),
      ),
    });
    const colored = await run(one('a'), tiff(65_535));
    expect(await worstError(colored.data, 'color', () => [51_400, 25_700, 12_850])).toBe(0);
    const { data } = await run(one('a'), tiff(0), { fields: 'b,g,r,nir' });
    expect(await worstError(data, 'nir', () => [0])).toBe(0);
  });

  test.each([
    ['a JPEG', 'a.jpg', () => jpegOf(WIDTH, HEIGHT, ramp), 3],
    [
      'an 8-bit TIFF in a subfolder, named otherwise',
      'rgb/A.TIF',
      () => tiffOf(WIDTH, HEIGHT, paint(Uint8Array, WIDTH, HEIGHT, ramp)),
      0.501,
    ],
    ['a photo of half the size', 'a.png', () => pngOf(40, 30, (u, v) => ramp(2 * u, 2 * v)), 0.501],
    [
      'one whose EXIF turn the calibration ignored',
      'a.jpg',
      () => jpegOf(WIDTH, HEIGHT, ramp, [exifSegment('ABC', 6)]),
      3,
    ],
    [
      'one that was calibrated upright',
      'a.jpg',
      () => jpegOf(HEIGHT, WIDTH, (u, v) => ramp(WIDTH - v, u), [exifSegment('ABC', 6)]),
      3,
    ],
    [
      'one turned the other way',
      'a.jpg',
      () => jpegOf(HEIGHT, WIDTH, (u, v) => ramp(v, HEIGHT - u), [exifSegment('ABC', 8)]),
      3,
    ],
  ])('colours come from %s', async (_, name, content, bound) => {
    const { data, warnings } = await run(one('a.jpg'), { [name]: content() });
    expect(await worstError(data, 'color', rampAt)).toBeLessThan(bound);
    expect(warnings).toEqual([]);
  });

  test('16-bit colours keep their depth', async () => {
    const deep = (u, v) => ramp(u, v).map((value) => 200 * value);
    const { data } = await run(one('a'), { 'a.png': pngOf(WIDTH, HEIGHT, deep, 16) });
    expect(await worstError(data, 'color', (point) => deep(...placeOf(point)))).toBeLessThan(0.51);
  });

  test('missing, misshapen and damaged ones are listed, and the rest are used', async () => {
    const names = ['good.png', 'absent.png', 'square.png', 'text.jpg', 'cut.jpg', 'vast.png'];
    const noisy = jpegOf(WIDTH, HEIGHT, () => [255 * random(), 0, 0]);
    const vast = Buffer.from(pngOf(4, 3, ramp)).fill(Uint8Array.of(0, 1, 56, 128, 0, 0, 234, 96), 16, 24);
    const { data, facts, warnings } = await run(
      camerasAt(Object.fromEntries(names.map((name) => [name, [0, 0, 10]]))),
      {
        'good.png': pngOf(WIDTH, HEIGHT, ramp),
        'square.png': pngOf(HEIGHT, HEIGHT, ramp),
        'text.jpg': 'not a photo',
        'cut.jpg': noisy.subarray(0, noisy.length / 2),
        'vast.png': vast,
      },
    );
    expect(facts).toMatchObject({
      photos: 1,
      missing: ['absent.png'],
      wrongSize: ['square.png'],
      unreadable: ['text.jpg', 'vast.png', 'cut.jpg'],
    });
    expect(warnings.join('\n')).toMatch(
      /absent.png\n.*square.png \(60 x 60, not 80 x 60\)\n.*cut.jpg \(the image is damaged/,
    );
    expect(await worstError(data, 'color', rampAt)).toBeLessThan(0.501);
    await expect(run(one('left/a.png'), { 'right/a.png': pngOf(WIDTH, HEIGHT, ramp) })).rejects.toThrow(
      /no photo can be used.*left\/a.png/,
    );
  });

  test.each([
    ['FLIR', [[0xe1, Buffer.from('FLIR\0\x01\0\0FFF\0')]]],
    ['DJI', [exifSegment('DJI', 1), [0xe3, new Uint8Array(65_000)]]],
  ])(
    "%s's radiometric JPEG whose block cannot be read is mapped only as a palette, with a warning",
    async (maker, segments) => {
      const contents = { 'a.jpg': jpegOf(WIDTH, HEIGHT, ramp, segments) };
      expect((await run(one('a.jpg'), contents)).warnings).toEqual([
        expect.stringMatching(`radiometric.*not temperatures.*${maker}`),
      ]);
      await expect(run(one('a.jpg'), contents, { fields: 'temperature' })).rejects.toThrow(
        /a.jpg: it is a radiometric JPEG/,
      );
    },
  );

  test('a preview is reduced by the mean of its pixels', async () => {
    const request = { name: 'a.jpg', width: WIDTH, height: HEIGHT, maxSide: 20 };
    const images = photos({ 'a.png': pngOf(WIDTH, HEIGHT, ramp) });
    const { width, height, pixels } = await tasksInPlace(newJob(), nodeFiles)(photoPreview, images, request);
    expect([width, height]).toEqual([20, 15]);
    expect(await getBlob(store, pixels, Uint8Array)).toEqual(
      paint(Uint8Array, 20, 15, (u, v) => [...ramp(4 * u, 4 * v), 255]),
    );
  });

  test.skipIf(!hasRealFiles)("GDAL's TIFFs are read as tifffile reads them", async () => {
    const floats = await readPhoto(nodeFiles, realFile('cameras/tiff/float32.tif'));
    expect(floats.header).toMatchObject({ width: 20, height: 20, bands: 1, type: 'float32', isPicture: false });
    expect(floats.raster.samples.reduce((sum, value) => sum + value)).toBe(50_706);
    const { header } = await readPhoto(nodeFiles, realFile('cameras/tiff/autzen-height.tif'));
    expect(header).toMatchObject({ width: 735, height: 973, bands: 3, isPicture: true });
  });
});

describe('fields', () => {
  const flat = (value) =>
    tiffOf(
      WIDTH,
      HEIGHT,
      paint(Float32Array, WIDTH, HEIGHT, () => [value]),
    );
  const pair = camerasAt({ low: [-1, 0, 10], high: [2, 0, 11] });
  /** The cosine is the height over the distance. */
  const weightsAt = ([x, y]) =>
    pair.cameras.map(({ centre }) => centre[2] / Math.hypot(x - centre[0], y, centre[2]) ** 3);

  /** The floor's rim is a depth edge, beside which views count for less. */
  const isInland = ([x, y]) => Math.abs(x) < 3 && Math.abs(y) < 2;

  test.each([1024, 2])('views are weighted by angle and distance, and give a spread (%d MB)', async (memoryMb) => {
    const contents = { 'low.tif': flat(10), 'high.tif': flat(30) };
    const { data } = await run(pair, contents, { fields: 'heat' }, { memoryMb });
    const meanAt = (point) => 10 + 20 / (1 + weightsAt(point)[0] / weightsAt(point)[1]);
    expect(await worstError(data, 'heat', meanAt, isInland)).toBeLessThan(1e-4);
    expect(await worstError(data, 'heat_spread', () => 10)).toBe(0);
    expect(await worstError(data, 'heat_views', () => 2)).toBe(0);
    const best = await run(pair, contents, { blend: 'best' }, { memoryMb });
    expect(await worstError(best.data, 'value', (point) => (meanAt(point) < 20 ? 10 : 30), isInland)).toBe(0);
  });

  test('a 16-bit TIFF takes a scale, an offset and a no-data value, and unseen points hold NaN', async () => {
    const counts = (u, v) => [u < 30 ? 65_535 : 29_000 + 20 * v];
    const samples = paint(Uint16Array, WIDTH, HEIGHT, counts);
    for (const [tag, noData] of [
      ['65535', {}],
      [undefined, { noData: 65_535 }],
    ]) {
      const parameters = { fields: 'celsius', scale: 0.01, offset: -273.15, ...noData };
      const { data, facts } = await run(one('a'), { 'a.tif': tiffOf(WIDTH, HEIGHT, samples, tag) }, parameters);
      const values = await valuesOf(data, 'celsius');
      for (const [index, [u, v]] of floor.map(placeOf).entries()) {
        if (u < 30) expect(values[index]).toBeNaN();
        else expect(Math.abs(values[index] - (16.85 + 0.2 * v))).toBeLessThan(u < 30.5 ? 0.101 : 1e-5);
      }
      expect(values.slice(floor.length).every(Number.isNaN)).toBe(true);
      expect(facts.colored).toBe(values.filter(Number.isFinite).length);
    }
  });

  describe('from a FLIR radiometric JPEG', () => {
    const flir = (countAt, settings, storage) => ({
      'a.jpg': jpegOf(
        WIDTH,
        HEIGHT,
        ramp,
        flirSegments(40, 30, paint(Uint16Array, 40, 30, countAt), settings, storage),
      ),
    });
    /** What the camera counts from a black body that is right in front of it. */
    const countOf = (celsius) => 21_106.77 / (0.012545258 * (Math.exp(1501 / (celsius + 273.15)) - 1)) + 7340;

    test.each(['plain', 'png', 'swapped png'])('temperatures are the default, from %s counts', async (storage) => {
      const contents = flir((u, v) => [countOf(u - v / 2) + 0.5], [1, 0], storage);
      const { data, facts, warnings } = await run(one('a.jpg'), contents);
      const truthAt = (point) => placeOf(point)[0] / 2 - placeOf(point)[1] / 4;
      expect(await worstError(data, 'temperature', truthAt)).toBeLessThan(0.01);
      expect([facts.emissivity, facts.distanceMetres, warnings]).toEqual([1, 0, []]);
    });

    test("the camera's settings give the temperature in Thermimage's manual", async () => {
      const { data } = await run(
        one('a.jpg'),
        flir(() => [17_994], [0.95, 1, 0.96]),
      );
      expect(await worstError(data, 'temperature', () => 23.31223)).toBeLessThan(0.01);
    });

    test('given conditions take their place', async () => {
      // 100 m of air at 10 °C and 80% holds 7.41 g of water to the cubic metre, and passes 94.17%.
      const count = 0.9417 * (0.8 * countOf(50) + 0.2 * countOf(-20)) + 0.0583 * countOf(10);
      const given = { emissivity: 0.8, distance: 100, reflectedTemperature: -20, airTemperature: 10, humidity: 80 };
      const { data } = await run(
        one('a.jpg'),
        flir(() => [count + 0.5], [1, 0]),
        given,
      );
      expect(await worstError(data, 'temperature', () => 50)).toBeLessThan(0.05);
      await expect(run(one('a'), { 'a.tif': flat(1) }, given)).rejects.toThrow(/applies only to .* FLIR/);
    });

    test('the palette can still be asked for', async () => {
      const { data, warnings } = await run(
        one('a.jpg'),
        flir(() => [17_994], [1, 0]),
        { palette: true },
      );
      expect(await worstError(data, 'color', rampAt)).toBeLessThan(3);
      expect(warnings).toEqual([]);
    });
  });

  test('float64 bands keep their precision', async () => {
    const samples = paint(Float64Array, WIDTH, HEIGHT, () => [1, 2, 3, 4, 1e9 + 0.001]);
    const { data, facts } = await run(one('a'), { 'a.tif': tiffOf(WIDTH, HEIGHT, samples) });
    expect(facts.fields).toEqual(['band_1', 'band_2', 'band_3', 'band_4', 'band_5']);
    expect(await worstError(data, 'band_5', () => 1e9 + 0.001)).toBe(0);
    await expect(run(one('a'), { 'a.tif': tiffOf(WIDTH, HEIGHT, samples) }, { fields: 'a,b' })).rejects.toThrow(
      /5 bands, but 2/,
    );
  });

  test("a rig's second head adds its field to the coloured cloud, and both survive LAS and PLY", async () => {
    // The head is one unit east, turned a quarter about its axis, so that its photo's u runs south and its v west.
    const eastOf = (_, v) => [1 - (10 * (v - 32)) / 40];
    const images = photos({
      'a_RGB.png': pngOf(WIDTH, HEIGHT, ramp),
      'a_T.tif': tiffOf(48, 64, paint(Float32Array, 48, 64, eastOf)),
    });
    const first = await run(one('a_RGB.png'), images);
    const rig = {
      fields: 'east',
      rename: '_RGB=_T',
      rigOffset: [1, 0, 0],
      rigRotation: [0, 0, 90],
      rigLens: [48, 64, 40],
    };
    const { data } = await run(one('a_RGB.png'), images, rig, { input: first.data });
    for (const name of ['both.las', 'both.ply']) {
      const saved = (await read((await write(data, name)).path)).data;
      expect(await worstError(saved, 'east', ([x]) => x)).toBeLessThan(1e-5);
      expect((await valuesOf(saved, 'east')).at(-1)).toBeNaN();
      const gain = name.endsWith('las') ? 257 : 1;
      expect(await worstError(saved, 'color', (point) => rampAt(point).map((value) => gain * value))).toBeLessThan(
        1.3 * gain,
      );
    }
  });

  test('cameras that see nothing leave the colours as they were, and give the distance', async () => {
    const contents = { 'a.png': pngOf(WIDTH, HEIGHT, ramp) };
    const first = await run(one('a'), contents);
    const { data, facts, warnings } = await run(camerasAt({ a: [5004, 0, 10] }), contents, {}, { input: first.data });
    expect(facts.colored).toBe(0);
    expect(warnings).toEqual([expect.stringMatching(/no camera sees the cloud.* 5000 from the nearest/)]);
    expect(await valuesOf(data, 'color')).toEqual(await valuesOf(first.data, 'color'));
  });
});
