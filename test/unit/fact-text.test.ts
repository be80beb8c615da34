import { expect, test } from 'vitest';
import { factText } from '../../compute/display/fact-text.ts';

const textOf = (dimension, value, frame = { units: 'mm', up: 'z' }) =>
  factText('x', value, { figures: { x: dimension }, frame });

test.each([
  ['length', 2.5, '2.5 mm'],
  ['area', 12_000, '12,000 mm²'],
  ['volume', 0.125, '0.125 mm³'],
  ['position', [1, 2000, -3], '1, 2000, -3 mm'],
  ['angle', 30, '30°'],
  ['solid-angle', [0.5, 1], '0.5, 1 sr'],
  ['fraction', 0.455, '45.5%'],
  ['percent', 70, '70%'],
  ['ratio', 1.25, '1.25'],
  [undefined, 1234, '1,234'],
  ['volume', null, 'none'],
  ['length', [], 'none'],
])('a figure of dimension %s and value %j reads %s', (dimension, value, text) => {
  expect(textOf(dimension, value)).toBe(text);
});

test('unknown units give a bare number', () => {
  expect(textOf('area', 3, { units: 'unknown', up: 'z' })).toBe('3');
});

test('a height keeps its own unit where the coordinate system gives it one', () => {
  const wkt =
    'COMPD_CS["c",PROJCS["p",GEOGCS["g",UNIT["degree",0.0174532925199433]],UNIT["foot",0.3048]],VERT_CS["v",UNIT["metre",1]]]';
  expect(textOf('position', [1, 2, 3], { units: 'ft', up: 'z', crs: { name: 'c', wkt } })).toBe('1, 2 ft, 3 m');
});
