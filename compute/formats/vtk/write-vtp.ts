import { InputError } from '../../core/errors.ts';
import { bytesOf, SCALAR_BYTES } from '../../core/scalars.ts';
import type { Writer } from '../format.ts';
import { frameNote } from '../io/frame-note.ts';
import { appendText } from '../text/write-text.ts';
import { escapeXml } from '../xml/xml-tags.ts';
import { linesOf, type OutputArray, type OutputCells, type PolyLayer, polyDataOf } from './poly-data.ts';

const ROLE_NAMES = { color: 'Scalars', scalars: 'Scalars', normal: 'Normals', uv: 'TCoords' };
const SIZE_BYTES = 8;

type Sized = OutputArray & { tuples: number };

function cellArraysOf({ count, size, runs }: OutputCells): Sized[] {
  if (size >= 2 ** 31) throw new InputError('there are too many points for the counts of a VTK file');
  function* connectivity(): Generator<Int32Array> {
    for (const [points] of runs()) yield points;
  }
  function* offsets(): Generator<Int32Array> {
    let end = 0;
    for (const [points, each] of runs()) yield new Int32Array(points.length / each).map(() => (end += each));
  }
  return [
    { name: 'connectivity', type: 'int32', components: 1, tuples: size, runs: connectivity },
    { name: 'offsets', type: 'int32', components: 1, tuples: count, runs: offsets },
  ];
}

function stringField(name: string, text: string): string {
  const codes = [...new TextEncoder().encode(text), 0].join(' ');
  return `<Array type="String" Name="${name}" NumberOfTuples="1" format="ascii">${codes}</Array>\n`;
}

/** The arrays are appended as plain bytes, or with `text` are within the XML. */
export const writeVtp: Writer<PolyLayer> = async (job, data, { sink, text, ...frame }) => {
  const { subject, pointCount, points, cells, pointArrays, cellArrays } = await polyDataOf(job, data);
  const cellCount = Object.values(cells).reduce((sum, { count }) => sum + count, 0);
  const sections: [string, Sized[]][] = [
    ['PointData', pointArrays.map((array) => ({ ...array, tuples: pointCount }))],
    ['CellData', cellArrays.map((array) => ({ ...array, tuples: cellCount }))],
    ['Points', [{ ...points, tuples: pointCount }]],
    ...Object.entries(cells).map(([name, list]): [string, Sized[]] => [name, cellArraysOf(list)]),
  ];
  const bytesIn = ({ tuples, components, type }: Sized): number => tuples * components * SCALAR_BYTES[type];
  const counts = Object.entries(cells).map(([name, { count }]) => ` NumberOf${name}="${count}"`);
  const fields =
    stringField('Note', frameNote(subject, frame)) + (frame.space ? stringField('SPACE', frame.space) : '');
  await appendText(
    sink,
    '<?xml version="1.0"?>\n<VTKFile type="PolyData" version="1.0" byte_order="LittleEndian" header_type="UInt64">\n' +
      `<PolyData>\n<FieldData>\n${fields}</FieldData>\n<Piece NumberOfPoints="${pointCount}"${counts.join('')}>\n`,
  );
  let offset = 0;
  for (const [section, arrays] of sections) {
    const roles = arrays.map(({ role, name }) => (role ? ` ${ROLE_NAMES[role]}="${escapeXml(name)}"` : ''));
    await appendText(sink, `<${section}${roles.join('')}>\n`);
    for (const array of arrays) {
      const { name, type, components } = array;
      const typeName = type.replace(/^u?./, (start) => start.toUpperCase());
      const tag = `<DataArray type="${typeName}" Name="${escapeXml(name)}" NumberOfComponents="${components}"`;
      await appendText(sink, text ? `${tag} format="ascii">\n` : `${tag} format="appended" offset="${offset}">`);
      for await (const run of text ? array.runs() : []) await appendText(sink, linesOf(run, components));
      await appendText(sink, '</DataArray>\n');
      offset += SIZE_BYTES + bytesIn(array);
    }
    await appendText(sink, `</${section}>\n`);
  }
  await appendText(sink, '</Piece>\n</PolyData>\n');
  if (!text) {
    await appendText(sink, '<AppendedData encoding="raw">\n_');
    const arrays = sections.flatMap(([, list]) => list);
    for (const [index, array] of arrays.entries()) {
      await job.advance('Writing', index / arrays.length);
      await sink.append(bytesOf(BigUint64Array.of(BigInt(bytesIn(array)))));
      for await (const run of array.runs()) await sink.append(bytesOf(run));
    }
    await appendText(sink, '\n</AppendedData>\n');
  }
  await appendText(sink, '</VTKFile>\n');
};
