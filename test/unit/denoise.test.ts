import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { columnValues, readColumn } from '../../compute/geometry/attribute.ts';
import { denoise } from '../../compute/tools/denoise/declaration.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { buildQuarry } from '../../resources/samples/quarry.ts';
import { numberedCloud, SURVEY_ORIGIN } from '../support/clouds.ts';
import { noisySurvey, tripodScan } from '../support/noisy-scans.ts';
import { newJob, read, store } from '../support/workspace.ts';

/** The fraction of each label's points that is kept. */
async function keptOf({ points, labels }, place = (value, _at) => value, settings = {}) {
  const { data, report } = await runTool(
    newJob(),
    denoise,
    { cloud: await numberedCloud(points.map(place)) },
    settings,
  );
  expect(report.facts.removed).toBe(labels.length - data.pointCount);
  const [all, kept] = [{}, {}];
  for (const label of labels) all[label] = (all[label] ?? 0) + 1;
  for (const id of columnValues(await readColumn(store, data.attributes[0], 0, data.pointCount)))
    kept[labels[id]] = (kept[labels[id]] ?? 0) + 1;
  return Object.fromEntries(Object.keys(all).map((label) => [label, (kept[label] ?? 0) / all[label]]));
}

function expectKept(kept, least, most) {
  const tooFew = Object.keys(least).filter((label) => !(kept[label] >= least[label]));
  const tooMany = Object.keys(most).filter((label) => !(kept[label] <= most[label]));
  expect([...tooFew, ...tooMany].map((label) => `${label}: ${kept[label]}`)).toEqual([]);
}

test.each([
  ['at survey coordinates', {}, (value, at) => value + SURVEY_ORIGIN[at % 3]],
  ['in millimetres, with more haze', { seed: 2, haze: 0.03, side: 70 }, (value) => 1000 * value],
])('a survey %s loses its noise, and keeps wires and trees', async (_, options, place) => {
  expectKept(
    await keptOf(noisySurvey(options), place),
    { ground: 0.9995, roof: 0.999, tree: 0.98, wire: 0.98, 'sparse wire': 0.9, 'thin crown': 0.9 },
    { haze: 0.05, spike: 0.1, clump: 0.02 },
  );
});

test('strays far above a dense survey all go, though two lie near each other', async () => {
  const { data } = await runTool(newJob(), denoise, { cloud: await buildQuarry(newJob()) }, {});
  // The ground lies from 100 to 107, and the highest tree ends under 116.
  expect(data.bounds.min[2]).toBeGreaterThan(99.5);
  expect(data.bounds.max[2]).toBeLessThan(116);
});

test('a scan from a tripod keeps its far end', async () => {
  expectKept(await keptOf(tripodScan()), { near: 0.999, far: 0.99, 'far wall': 0.98, 'far tree': 0.85 }, { haze: 0.1 });
});

test('a point at zero goes from a survey, and is what invert gives', async () => {
  const scan = noisySurvey({ side: 30, haze: 0 }).add('zero', 1, () => SURVEY_ORIGIN.map((value) => -value));
  const place = (value, at) => value + SURVEY_ORIGIN[at % 3];
  const [kept, noise] = [await keptOf(scan, place), await keptOf(scan, place, { invert: true })];
  expect(kept.zero).toBe(0);
  for (const label of Object.keys(kept)) expect(kept[label] + noise[label]).toBeCloseTo(1, 9);
});

for (const name of ['autzen_trim.laz', 'bunnyInt32.e57']) {
  const path = `../shared/data/clouds/${name}`;
  test.skipIf(!existsSync(path))(`the clean scan ${name} loses under one point in two hundred`, async () => {
    const { report } = await runTool(newJob(), denoise, { cloud: await read(path) }, {});
    expect(report.facts.removedFraction).toBeLessThan(0.005);
  });
}
