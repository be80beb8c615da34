import { expect, test } from 'vitest';
import { file, read } from '../support/workspace.ts';

const PLACES = ['500100.456,4500200.123', '500111.019,4500198.870', '500107.882,4500204.005'];
const list = (names, heights, rest = ['', '', '']) =>
  names.map((name, row) => `${name},${PLACES[row % 3]},${heights[row % 3]}${rest[row % 3]}\n`).join('');
const counting = Array.from({ length: 900 }, (_, row) => row + 1);

test.each([
  ['numbers out of order', list([101, 5, 103], [1.5, 2.5, 3.5]), 3],
  ['whole heights', list([1, 2, 3], [1, 2, 3]), 3],
  ['a number used twice', list([7, 7, 8], [1.5, 2, 3]), 3],
  ['a name among the numbers', list(['CP1', 102, 103], [1.5, 2, 3]), 3],
  ['mostly names', list(['CP1', '2A', 103], [1.5, 2, 3]), 3],
  ['names and codes', list([1, 'BM', 3], [1.5, 2, 3], [',40', ',TREE', ',41']), 3],
  ['a header', `Point,E,N,Z\n${list([1, 2, 'CP1'], [1.5, 2, 3])}`, 3],
  ['a total', `${list(['CP1', 'CP2', 103], [1.5, 2, 3])}Total,1500319.357,13500602.998,6.5\n`, 3],
  ['a name far down the list', list([...counting, 'CP1'], [1.5, 2, 3]), 901],
])("a surveyor's list with %s gives its eastings as x", async (_, text, count) => {
  const { data } = await read(file('list.csv', text));
  expect([data.pointCount, data.bounds.min[0], data.bounds.max[0]]).toEqual([count, 500100.456, 500111.019]);
});

test('point numbers are told from x on a local site too, and a grid keeps its whole x', async () => {
  const site = await read(file('site.csv', '12,100.25,200.5,10\n3,110.75,190.25,11\n7,105.5,195.5,12\n'));
  expect(site.data.bounds).toEqual({ min: [100.25, 190.25, 10], max: [110.75, 200.5, 12] });
  const grid = await read(file('grid.csv', '0,0.5,1.5,9\n0,1.5,1.25,8\n1,0.5,1.75,7\n1,1.5,1.5,9\n'));
  expect(grid.data.bounds).toEqual({ min: [0, 0.5, 1.25], max: [1, 1.5, 1.75] });
});

test('a list with no heights, or a fault in its first row, is refused by its cause', async () => {
  await expect(read(file('flat.csv', list([1, 2, 3], ['', '', ''])))).rejects.toThrow('but no heights');
  const faulty = list(['CP1', 2, 3], [1.5, 2, 3]).replace('500100', 'about 500100');
  await expect(read(file('faulty.csv', faulty))).rejects.toThrow('line 1: "about 500100.456" is not a number');
});
