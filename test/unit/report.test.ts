import { decode } from 'fast-png';
import { XMLParser } from 'fast-xml-parser';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { columnColors, WITHIN_TOLERANCE } from '../../compute/display/colors.ts';
import { markupText } from '../../compute/display/markup.ts';
import { drawPlot } from '../../compute/display/plots/draw-plot.ts';
import { layOutPlot } from '../../compute/display/plots/layout.ts';
import { plotCsv, plotSamplesOf, sampleAtPixel, sampleNear } from '../../compute/display/plots/samples.ts';
import { renderReport } from '../../compute/display/report/report-page.ts';
import { systemOfEpsg } from '../../compute/geometry/coordinate-system.ts';
import { applyRecipe } from '../../compute/tools/recipes/apply-recipe.ts';
import { parseRecipe } from '../../compute/tools/recipes/parse-recipe.ts';
import { toolNamed } from '../../compute/tools/registry.ts';
import { nameOfFile, sectionOf } from '../../compute/tools/report-section.ts';
import { column, numberedCloud, terrain } from '../support/clouds.ts';
import { newJob } from '../support/workspace.ts';

const AWKWARD = `<b>Müller & "Sons"</b> </title> it's`;
const plotOf = (x, y, more = {}) => ({
  title: 'Profile',
  x: { label: 'Distance', dimension: 'length' },
  y: { label: 'Height', dimension: 'length' },
  series: [{ name: 'Ground', style: 'line', x, y, positions: x.flatMap((along) => [along, 7, 0]) }],
  ...more,
});

test("a recipe's report has its figures, units, system, inputs, settings and earlier steps, and names stay text", async () => {
  const steps = [
    { tool: 'subsample', parameters: { spacing: 1.25 } },
    { id: 'earth', tool: 'ground', report: true },
  ];
  const cloud = { units: 'm', up: 'z', crs: systemOfEpsg(32633), data: await numberedCloud(terrain(4000)) };
  const { pages, reports } = await applyRecipe(newJob(), parseRecipe(JSON.stringify({ steps })), cloud, {
    inputName: AWKWARD,
  });
  expect(Object.keys(pages)).toEqual(['earth']);
  const html = new TextDecoder().decode(await renderReport(newJob(), { ...pages.earth, warnings: [AWKWARD] }));
  const { head, body } = new XMLParser({ unpairedTags: ['meta', 'img'], htmlEntities: true }).parse(
    html.replace('<!doctype html>', ''),
  ).html;
  expect([head.title, body.h1]).toEqual([`Ground: ${AWKWARD}`, `Ground: ${AWKWARD}`]);
  expect(body.p).toContain(AWKWARD);
  const rows = body.dl.flatMap(({ div }) => [div].flat()).map(({ dt, dd }) => `${dt}: ${dd}`);
  const ground = reports[1].facts.ground.toLocaleString('en');
  for (const row of [
    `Ground: ${ground}`,
    'Units: m',
    'Coordinate system: EPSG:32633',
    'Spacing: 1.25 m',
    `Cloud: ${AWKWARD} (4,000 points)`,
  ])
    expect(rows).toContain(row);
  expect(html).toContain(`2 Ground: ${ground}`);
  expect(html).not.toMatch(/<script|<b>|href=|src="(?!data:)/);

  // From above, the site fills 94% of the picture's height, and a bar of 20 m is a fifth of its side.
  const [, plan] = [...html.matchAll(/base64,([^"]+)/g)].map(([, text]) => decode(Buffer.from(text, 'base64')));
  const drawn = Array.from({ length: plan.width }, (_, x) => x).filter((x) =>
    Array.from({ length: plan.height }, (_, y) => plan.data[3 * (y * plan.width + x) + 2]).some((blue) => blue < 200),
  );
  const [, percent, metres] = [...html.matchAll(/width: ([\d.]+)%">(\d+) m/g)][1].map(Number);
  expect(((((percent / 100) * plan.width) / metres) * 100) / (drawn.at(-1) - drawn[0])).toBeCloseTo(1, 1);
});

test("a report names no folder, and nothing of a scan's path", () => {
  const run = {
    parameters: { images: '/home/me/client/photos/' },
    report: { facts: {} },
    frame: { units: 'm', up: 'z' },
  };
  expect(sectionOf(toolNamed('colorize'), {}, run).settings.map(([, text]) => text)).toEqual(['photos']);
  expect(nameOfFile('/scans/DOE_JOHN', { scan: { name: 'CT 2', series: '2' } })).toBe('CT 2');
});

describe('a plot', () => {
  test('has round, distinct ticks that do not overlap, whatever its values', () => {
    const random = seededRandom(1);
    for (let trial = 0; trial < 300; trial++) {
      const size = 10 ** (12 * random() - 6);
      const start = (random() - 0.5) * size * 10 ** (4 * random());
      const values = [start, start + size];
      const { x, y, xTicks, yTicks } = layOutPlot(plotOf(values, values, { isToScale: trial % 2 === 0 }), 760, 300);
      for (const ticks of [xTicks, yTicks]) {
        expect(new Set(ticks.map(({ text }) => text)).size).toBe(Math.max(2, ticks.length));
        for (const { value, text } of ticks) expect(Math.abs(Number(text) - value)).toBeLessThan(1e-6 * size);
      }
      expect(x.pixelOf(xTicks[1].value) - x.pixelOf(xTicks[0].value)).toBeGreaterThan(6 * xTicks[0].text.length);
      if (trial % 2 === 0) expect(x.perPixel / y.perPixel).toBeCloseTo(1, 6);
    }
  });

  test.each([
    [[], []],
    [[3], [5]],
    [
      [0, 1],
      [0, 0],
    ],
    [
      [0, 1],
      [null, null],
    ],
  ])('of %j and %j is drawn', (x, y) => {
    const plot = plotOf(x, y, { band: [-1, 9], marks: [{ label: AWKWARD, x: 0 }] });
    const svg = markupText(drawPlot(plot, 'mm', layOutPlot(plot, 300, 150)));
    expect(svg).toContain('Height (mm)');
    expect(svg).not.toMatch(/NaN|Infinity|<b>/);
  });

  test('breaks at a gap, finds values by pixel and by place, and exports them', () => {
    const plot = plotOf([0, 1, 2, 3], [5, 6, null, 8]);
    plot.series[0].name = '=A1';
    const layout = layOutPlot(plot, 300, 150);
    expect(drawPlot(plot, 'm', layout).children.at(-1).attributes.d.replace(/[^ML]/g, '')).toBe('MLM');
    expect(sampleAtPixel(plotSamplesOf(plot), layout, layout.x.pixelOf(1.2), 0)).toMatchObject({
      x: 1,
      position: [1, 7, 0],
    });
    expect(sampleNear(plotSamplesOf(plot), [2.4, 0, 0])).toMatchObject({ x: 3, y: 8 });
    expect(plotCsv(plot, 'm').split('\n').slice(0, 2)).toEqual([
      'Series,Distance (m),Height (m),x,y,z',
      "'=A1,0,5,0,7,0",
    ]);
  });
});

test('deviations are blue below zero, red above it and green within the tolerance, whatever the outliers', () => {
  const attribute = {
    ...column('distance', 'float32', new Float32Array([-0.11, -0.09, 0.09, 0.11, 30])),
    range: [-0.11, 30],
  };
  const colors = columnColors({ ...attribute, diverging: { reach: 0.5, tolerance: 0.1 } }, attribute);
  const [below, low, high, above, far] = [0, 1, 2, 3, 4].map((at) => [...colors.subarray(3 * at, 3 * at + 3)]);
  expect([low, high]).toEqual([WITHIN_TOLERANCE, WITHIN_TOLERANCE]);
  expect([below[2] - below[0], above[0] - above[2], far[0] - far[2]].map((lead) => lead > 50)).toEqual([
    true,
    true,
    true,
  ]);
});
