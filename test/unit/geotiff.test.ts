import { readFileSync } from 'node:fs';
import { fromArrayBuffer, writeArrayBuffer } from 'geotiff';
import { expect, test } from 'vitest';
import { bytesOf } from '../../compute/core/scalars.ts';
import { registered } from '../../compute/formats/georeference/registered.ts';
import { encodeDirectories } from '../../compute/formats/geotiff/directory.ts';
import { tiffHeader } from '../../compute/formats/photos/write-tiff.ts';
import { parseCoordinateSystem, systemOfEpsg } from '../../compute/geometry/coordinate-system.ts';
import { rotationOfDegrees } from '../../compute/geometry/motion/similarity.ts';
import { bandFormat, moveRaster, TILE_CELLS } from '../../compute/geometry/raster/raster.ts';
import { RasterWriter } from '../../compute/geometry/raster/raster-writer.ts';
import { opaque, readCells } from '../../compute/geometry/raster/read-cells.ts';
import { isSameSystem } from '../../compute/geometry/same-system.ts';
import { cellPoints, rasterOf } from '../support/rasters.ts';
import { largest, ON_MAP } from '../support/sites.ts';
import { file, newJob, read, store, write } from '../support/workspace.ts';

const opened = (path: string) => fromArrayBuffer(new Uint8Array(readFileSync(path)).buffer);
const small = () =>
  rasterOf(
    newJob(),
    { dims: [5, 3], corner: [500_000, 5_400_003], cell: 1, lift: 300 },
    (x, y) => (x % 10) + (y % 10) / 8,
  );

test('heights are written in compressed tiles, with overviews, their system and no-data', async () => {
  const heightAt = (x: number, y: number) => (x > 128 && y > 22 ? Number.NaN : x / 4 + y / 8);
  const data = await rasterOf(newJob(), { dims: [600, 300], corner: [0, 150], cell: 0.5, lift: 100 }, heightAt);
  const { path } = await write(data, 'heights.tif', { ...ON_MAP, crs: systemOfEpsg(25832, 7837) });
  const tiff = await opened(path);
  const images = await Promise.all(Array.from({ length: await tiff.getImageCount() }, (_, at) => tiff.getImage(at)));
  expect(images.map((image) => [image.getWidth(), image.getHeight(), image.getTileWidth()])).toEqual([
    [600, 300, 256],
    [300, 150, 256],
    [150, 75, 256],
  ]);
  expect([images[0].getBoundingBox(), images[0].getGDALNoData()]).toEqual([[0, 0, 300, 150], -9999]);
  expect(images[0].getGeoKeys()).toMatchObject({ ProjectedCSTypeGeoKey: 25832, VerticalCSTypeGeoKey: 7837 });
  for (const [level, image] of images.entries()) {
    const [[values], cell, width] = [await image.readRasters(), 2 ** level / 2, image.getWidth()];
    const truthAt = (at: number) =>
      100 + heightAt(((at % width) + 0.5) * cell, 150 - (Math.floor(at / width) + 0.5) * cell) || -9999;
    expect(largest([...values].map((value, at) => value - truthAt(at)))).toBe(0);
  }
  expect(readFileSync(path).length).toBeLessThan(data.cellCount / 4);
  expect(await read(path)).toMatchObject({
    units: 'm',
    crs: { epsg: 25832, verticalEpsg: 7837 },
    data: { cellCount: data.cellCount, tiles: data.tiles, bounds: data.bounds },
  });
});

test('colours are written with opacity, and read back', async () => {
  const writer = new RasterWriter(store, await small(), [bandFormat('color')]);
  await writer.add(0, [new Uint32Array(TILE_CELLS).map((_, at) => (at === 1 ? 0 : opaque(at % 256, 200, at >> 8)))]);
  const data = await writer.finish(312);
  const { path } = await write(data, 'ortho.tif', ON_MAP);
  const samples = await (await (await opened(path)).getImage()).readRasters({ interleave: true });
  expect([...samples].slice(0, 12)).toEqual([0, 200, 0, 255, 0, 0, 0, 0, 2, 200, 0, 255]);
  const again = (await read(path)).data;
  const cellsOf = (raster) => readCells(store, raster, raster.attributes[0], { left: 0, top: 0, width: 5, height: 3 });
  expect([await cellsOf(again), again.level]).toEqual([await cellsOf(data), 312]);
});

test.each([
  ['turned on its map', [0, 0, 30], true],
  ['of a facade', [90, 0, 20], false],
])('a raster %s comes back in its place, and only a map has keys for its system', async (_, degrees, isMap) => {
  const data = moveRaster(await small(), { rotation: rotationOfDegrees(degrees), scale: 1, shift: [7e5, -4e6, 0] });
  const { path } = await write(data, 'turned.tif', ON_MAP);
  expect((await (await opened(path)).getImage()).getGeoKeys().ProjectedCSTypeGeoKey).toBe(isMap ? 32632 : undefined);
  const again = await read(path);
  const before = (await cellPoints(store, data)).flat();
  expect(largest((await cellPoints(store, again.data)).flat().map((value, at) => value - before[at]))).toBeLessThan(
    1e-4,
  );
  expect(again.crs.epsg).toBe(32632);
});

test('a system with no code, and units with no system, come back', async () => {
  const wkt = registered(systemOfEpsg(32632))
    .wkt.replace('"central_meridian",9', '"central_meridian",9.5')
    .replace(/,AUTHORITY\["EPSG","32632"\]/, '');
  const crs = parseCoordinateSystem(wkt);
  const again = await read((await write(await small(), 'own.tif', { units: 'm', crs })).path);
  expect([isSameSystem(again.crs, crs), again.crs.epsg]).toEqual([true, undefined]);
  for (const units of ['mm', 'ft', 'unknown'] as const)
    expect((await read((await write(await small(), 'local.tif', { units })).path)).units).toBe(units);
});

test("BigTIFF's directories are read by another library", async () => {
  const tags = {
    256: Uint32Array.of(7),
    257: Uint32Array.of(5),
    324: BigUint64Array.of(5n * 2n ** 32n, 9n),
    42113: 'a longer text',
  };
  const tiff = await fromArrayBuffer(encodeDirectories([tags, { ...tags, 256: Uint32Array.of(4) }], true).buffer);
  const second = await tiff.getImage(1);
  expect([
    tiff.bigTiff,
    second.getWidth(),
    [...(await second.fileDirectory.loadValue('TileOffsets'))].map(Number),
  ]).toEqual([true, 4, [5 * 2 ** 32, 9]]);
});

test("another program's file is placed by the middles of its cells, and its no-data is left out", async () => {
  const tags = {
    width: 3,
    height: 2,
    ModelPixelScale: [2, 4, 0],
    ModelTiepoint: [1, 0, 0, 1002, 2000, 0],
    GDAL_NODATA: '65535',
  };
  const keys = { GTModelTypeGeoKey: 1, GTRasterTypeGeoKey: 2, ProjectedCSTypeGeoKey: 2994 };
  const { data, units } = await read(
    file(
      'points.tif',
      new Uint8Array(writeArrayBuffer(Uint16Array.of(10, 65_535, 12, 13, 14, 15), { ...tags, ...keys })),
    ),
  );
  expect([units, (await cellPoints(store, data)).slice(0, 3)]).toEqual([
    'ft',
    [
      [1000, 2000, 10],
      [1004, 2000, 12],
      [1000, 1996, 13],
    ],
  ]);
});

test('a plain TIFF needs a world file, and one that is cut short is refused', async () => {
  const plain = Buffer.concat([tiffHeader(2, 1, 'float32', -1), bytesOf(Float32Array.of(5, -1))]);
  await expect(read(file('plain.tif', plain))).rejects.toThrow('no place on a map');
  file('plain.tfw', '0.5\r\n0\r\n0\r\n-0.5\r\n100.25\r\n200.25\r\n');
  expect(await cellPoints(store, (await read(file('plain.tif', plain))).data)).toEqual([[100.25, 200.25, 5]]);
  await expect(read(file('plain.tif', plain.subarray(0, -2)))).rejects.toThrow('cut short');
});
