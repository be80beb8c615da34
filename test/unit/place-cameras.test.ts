import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { lensOfParameters } from '../../compute/formats/colmap/lens-models.ts';
import { camerasInFrameOf } from '../../compute/formats/georeference/cameras-in-frame.ts';
import { conversion, systemOf, WGS84 } from '../../compute/formats/georeference/systems.ts';
import type { CameraData, CameraFrame, Rotation } from '../../compute/geometry/camera.ts';
import { buildCloudFromColumns } from '../../compute/geometry/cloud/from-columns.ts';
import { parseCoordinateSystem } from '../../compute/geometry/coordinate-system.ts';
import type { Vec3 } from '../../compute/geometry/vector.ts';
import { placeCameras } from '../../compute/tools/place-cameras/declaration.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { near } from '../support/camera-checks.ts';
import { hasRealFiles, realFile } from '../support/real-files.ts';
import { newJob, read } from '../support/workspace.ts';

// The map coordinates, earth-centred coordinates and grid convergences in this file are from the PROJ library.

const GEOGRAPHIC =
  'GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],UNIT["degree",0.0174532925199433]]';
const OREGON_FEET = `PROJCS["Oregon (ft)",${GEOGRAPHIC},PROJECTION["Lambert_Conformal_Conic_2SP"],PARAMETER["latitude_of_origin",41.75],PARAMETER["central_meridian",-120.5],PARAMETER["standard_parallel_1",43],PARAMETER["standard_parallel_2",45.5],PARAMETER["false_easting",1312335.958],PARAMETER["false_northing",0],UNIT["foot",0.3048]]`;
const heights = (unit: string) => `VERT_CS["NAVD88",VERT_DATUM["NAVD 1988",2005],UNIT[${unit}]]`;
const NADIR: Rotation = [
  [1, 0, 0],
  [0, -1, 0],
  [0, 0, -1],
];

function setOf(centre: Vec3, frame?: CameraFrame, rotation = NADIR): CameraData {
  const lenses = [lensOfParameters(4, 4, { f: 4, cx: 2, cy: 2 })];
  return { kind: 'cameras', lenses, cameras: [{ name: 'a', lens: 0, centre, rotation }], frame };
}

/** Looking straight down with north at the top, 200 m above the ellipsoid at 123.07° W, 44.05° N. */
function overOregon(system = GEOGRAPHIC) {
  const [lon, lat] = [-123.07, 44.05].map((degrees) => (degrees * Math.PI) / 180);
  const { sin, cos } = Math;
  return setOf([-2505554.2233238, -3847914.9641023, 4412225.3756374], { isEarthCentred: true, system }, [
    [-sin(lon), cos(lon), 0],
    [sin(lat) * cos(lon), sin(lat) * sin(lon), -cos(lat)],
    [-cos(lat) * cos(lon), -cos(lat) * sin(lon), -sin(lat)],
  ]);
}

async function cloudAt([x, y, z]: number[], system?: string) {
  const cloud = await buildCloudFromColumns(newJob(), Float64Array.of(x - 50, y - 50, z, x + 50, y + 50, z + 5));
  return { ...cloud, crs: system && parseCoordinateSystem(system) };
}

async function place(set: CameraData, at: number[], system?: string) {
  const job = newJob();
  const placed = await camerasInFrameOf(job, set, await cloudAt(at, system));
  return { ...placed.cameras[0], placed, said: job.warnings.join('\n') };
}

/** A camera that looks down with true north at the top, on a map whose north is turned from it. */
function turnedBy(degrees: number) {
  const [s, c] = [Math.sin((degrees * Math.PI) / 180), Math.cos((degrees * Math.PI) / 180)];
  return near([c, s, 0, s, -c, 0, 0, 0, -1], 5);
}

test.each([
  [32654, 140, 42, 417181.931, 4650259.848],
  [32756, 152, -40, 414639.538, 5571763.935],
  [25832, 8, 60.3, 444729.515, 6685241.249],
  [26915, -94, 54.8, 435714.767, 6072994.422],
  [6339, -124, 39.8, 414390.994, 4406037.798],
  [28355, 146, -30.1, 403646.71, 6669712.035],
  [7856, 152, -36.4, 410328.357, 5971219.818],
  [31976, -52, 4.6, 389075.482, 508526.806],
  [31983, -46, -14.2, 392098.418, 8429923.5],
  [6691, 140, 31.8, 405338.045, 3518702.887],
  [2056, 7.5, 46.8, 2604684.61, 1183205.995],
  [2154, -3.1, 46.4, 231800.609, 6606988.172],
  [2157, -8.8, 53.4, 546797.997, 739170.722],
  [2180, 17.5, 52.5, 398208.956, 515963.515],
  [2193, 170.5, -40.7, 1388785.592, 5491539.024],
  [3006, 14.7, 62, 484286.854, 6874216.47],
  [3067, 23.2, 64.5, 317546.408, 7158196.206],
])('EPSG:%i is known by its code', (code, longitude, latitude, east, north) => {
  expect(conversion(WGS84, systemOf(`EPSG:${code}`))([longitude, latitude, 0]).slice(0, 2)).toEqual(
    near([east, north], 2),
  );
});

describe('earth-centred cameras', () => {
  const UTM = [494392.5274, 4877428.6367, 200];
  const FEET = [636891.185, 848943.5147, 200 / 0.3048];

  test.each([
    ["the cloud's code", overOregon(), 'EPSG:32610', UTM, -0.04867],
    ['their own UTM zone, where nothing names a map', overOregon(), undefined, UTM, -0.04867],
    ["the cloud's system in feet", overOregon(), OREGON_FEET, FEET, -1.793466],
    [
      "their project's system, where the cloud's code is not known",
      overOregon(OREGON_FEET),
      'EPSG:29',
      FEET,
      -1.793466,
    ],
  ])('go to %s, and turn with its north', async (_, set, system, truth, convergence) => {
    const { centre, rotation, placed, said } = await place(set, [truth[0], truth[1], 100], system);
    expect(centre).toEqual(near(truth, 3));
    expect(rotation.flat()).toEqual(turnedBy(convergence));
    expect([placed.frame, said]).toEqual([
      undefined,
      expect.stringMatching(/^converted the cameras from earth-centred/),
    ]);
  });

  test("are taken on their own project's ellipsoid", async () => {
    const system = `PROJCS["British National Grid",GEOGCS["OSGB36",DATUM["OSGB_1936",SPHEROID["Airy 1830",6377563.396,299.3249646],TOWGS84[446.448,-125.157,542.06,0.15,0.247,0.842,-20.489]],UNIT["degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],PARAMETER["latitude_of_origin",49],PARAMETER["central_meridian",-2],PARAMETER["scale_factor",0.9996012717],PARAMETER["false_easting",400000],PARAMETER["false_northing",-100000],UNIT["metre",1]]`;
    const set = setOf([3845046.5466027, -100686.0872992, 5070250.3313348], { isEarthCentred: true, system });
    expect((await place(set, [433500, 344900, 50], system)).centre).toEqual(near([433551.8376, 344893.2595, 100], 3));
  });

  test('are not shifted between two wordings of one map', async () => {
    const coded = OREGON_FEET.replace(/]$/, ',AUTHORITY["EPSG","2994"]]');
    const reworded = coded
      .replace('DATUM["WGS_1984"', 'DATUM["HARN"')
      .replace('563]', '563],TOWGS84[-1,2,0.5,0,0,0,0]');
    expect((await place(overOregon(coded), FEET, reworded)).centre).toEqual(near(FEET, 3));
  });

  test('stay by an earth-centred cloud, and by a local one are said to be far off', async () => {
    const set = overOregon();
    expect(await place(set, set.cameras[0].centre)).toMatchObject({ placed: set, said: '' });
    expect(await place(set, [0, 0, 0])).toMatchObject({
      placed: set,
      said: expect.stringContaining('no offset or conv'),
    });
    expect((await place(set, FEET, 'EPSG:29')).said).toContain('coordinate system (EPSG:29) is not known');
  });

  test('are refused over a geoid, and where a pose cannot be rigid', async () => {
    const compound = (unit) => `COMPD_CS["both",${OREGON_FEET},${heights(unit)}]`;
    await expect(place(overOregon(), FEET, compound('"foot",0.3048'))).rejects.toThrow('from the ellipsoid to NAVD88');
    await expect(place(overOregon(), FEET, compound('"metre",1'))).rejects.toThrow('must be lengths in one unit');
    await expect(place(overOregon(), [-123, 44, 0], 'EPSG:4326')).rejects.toThrow('must be lengths in one unit');
  });

  test.skipIf(!hasRealFiles)("of the real wheat survey land on the drone's own GPS positions", async () => {
    const path = realFile('cameras/metashape_wheat/doc.xml');
    const { data } = await read(path);
    expect(data.cameras[0].centre).toEqual(near([-3943668.616, 3363391.191, 3704710.215], 2));
    const { placed } = await place(data, [368020, 3955850, 97]);
    const fixes = [...readFileSync(path, 'utf8').matchAll(/<reference x="(.*?)" y="(.*?)" z="(.*?)" yaw/g)];
    expect([placed.cameras.length, fixes.length]).toEqual([138, 138]);
    const toMap = conversion(WGS84, systemOf('EPSG:32654'));
    for (const [index, { centre, rotation }] of placed.cameras.entries()) {
      const fix = toMap(fixes[index].slice(1).map(Number) as Vec3);
      // The file gives the fixes an accuracy of 10 m, and the camera a pitch of 0, which is straight down.
      expect(Math.hypot(...fix.map((value, axis) => value - centre[axis]))).toBeLessThan(10);
      expect(rotation[2][2]).toBeLessThan(-0.99);
    }
  });
});

describe('cameras in local coordinates', () => {
  const topocentricOrigin: Vec3 = [13.4, 52.5, 10];
  const offset: Vec3 = [391390, 5817855, 0];
  const MAP = [391700, 5817400, 20];

  test('take their offset only if that puts them by the cloud', async () => {
    const set = setOf([300, -400, 50], { offset, topocentricOrigin, system: 'EPSG:32633' });
    expect(await place(set, MAP, 'EPSG:32633')).toMatchObject({
      centre: [391690, 5817455, 50],
      rotation: NADIR,
      said: "added the project's offset (391390, 5817855, 0) to the cameras",
    });
    expect(await place(set, [280, -380, 0])).toMatchObject({ placed: set, said: '' });
    const small = setOf([0, 0, 30], { offset: [200, 100, 0] });
    expect((await place(small, [10, 10, 0])).centre).toEqual([0, 0, 30]);
    expect((await place(small, [190, 110, 0])).centre).toEqual([200, 100, 30]);
  });

  test("go on from their project's map to the cloud's", async () => {
    const set = setOf([392.5274, 428.6367, 100], { offset: [494000, 4877000, 100], system: 'EPSG:32610' });
    const { centre, rotation } = await place(set, [636900, 848900, 400], OREGON_FEET);
    expect(centre).toEqual(near([636891.185, 848943.5147, 200 / 0.3048], 2));
    expect(rotation.flat()).toEqual(turnedBy(-1.793466 + 0.04867));
  });

  test('about a reference point go to the map', async () => {
    const { centre } = await place(setOf([300, -400, 50], { topocentricOrigin }), MAP);
    expect(centre).toEqual(near([391681.7188, 5817448.8004, 60.0196], 3));
  });
});

test('place-cameras takes a system and a shift, and says how far the cloud is', async () => {
  const run = (inputs, parameters) => runTool(newJob(), placeCameras, inputs, parameters);
  const inputs = { cameras: overOregon(), cloud: await cloudAt([400, 400, 100]) };
  const { data, report } = await run(inputs, {
    crs: '+proj=utm +zone=10 +datum=WGS84',
    shift: [-494000, -4877000, 23],
  });
  expect((data as CameraData).cameras[0].centre).toEqual(near([392.5274, 428.6367, 223], 3));
  expect(report.facts).toMatchObject({ distanceToCloud: expect.closeTo(118, 3) });
  const alone = await run({ cameras: setOf([1, 2, 3], { offset: [10, 20, 30] }) }, {});
  expect((alone.data as CameraData).cameras[0].centre).toEqual([11, 22, 33]);
  await expect(run(inputs, { crs: 'EPSG:1' })).rejects.toThrow('the coordinate system "EPSG:1" is not known');
  await expect(run({ cameras: setOf([0, 0, 0]) }, { crs: 'EPSG:32610' })).rejects.toThrow('where on the earth');
});
