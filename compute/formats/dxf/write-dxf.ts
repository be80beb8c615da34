// DXF R12, which every CAD program reads: each branch is a 3D polyline.
import { type CurveData, holdsContours } from '../../geometry/curves.ts';
import { writeLines } from '../curves/curve-text.ts';
import { loadPolylines, type Polyline } from '../curves/polylines.ts';
import type { Writer } from '../format.ts';
import { INSUNITS } from './units.ts';

/** With their colours in AutoCAD's index. */
const CONTOUR_LAYERS = { CONTOUR_MAJOR: 1, CONTOUR_MINOR: 8 };
const PLAIN_LAYERS = { CURVES: 7 };
const FLAGS = { closed: 1, polyline3d: 8, vertex3d: 32 };

type Group = [code: number, value: string | number];

function groups(...list: Group[]): string {
  return list.map(([code, value]) => `${code}\n${value}`).join('\n');
}

function* entitiesOf(polylines: Iterable<Polyline>): Generator<string> {
  for (const { points, isClosed, isMajor } of polylines) {
    const layer = isMajor === undefined ? 'CURVES' : isMajor ? 'CONTOUR_MAJOR' : 'CONTOUR_MINOR';
    const flags = FLAGS.polyline3d + (isClosed ? FLAGS.closed : 0);
    yield groups([0, 'POLYLINE'], [8, layer], [66, 1], [10, 0], [20, 0], [30, 0], [70, flags]);
    for (const [x, y, z] of points) yield `0\nVERTEX\n8\n${layer}\n10\n${x}\n20\n${y}\n30\n${z}\n70\n${FLAGS.vertex3d}`;
    yield groups([0, 'SEQEND'], [8, layer]);
  }
}

export const writeDxf: Writer<CurveData> = async (job, data, { sink, ...frame }) => {
  const layers = Object.entries(holdsContours(data) ? CONTOUR_LAYERS : PLAIN_LAYERS);
  await writeLines(job, sink, [
    groups([0, 'SECTION'], [2, 'HEADER'], [9, '$ACADVER'], [1, 'AC1009']),
    groups([9, '$INSUNITS'], [70, INSUNITS[frame.units ?? 'unknown']], [0, 'ENDSEC']),
    groups([0, 'SECTION'], [2, 'TABLES'], [0, 'TABLE'], [2, 'LTYPE'], [70, 1]),
    groups([0, 'LTYPE'], [2, 'CONTINUOUS'], [70, 0], [3, 'Solid line'], [72, 65], [73, 0], [40, 0], [0, 'ENDTAB']),
    groups([0, 'TABLE'], [2, 'LAYER'], [70, layers.length]),
    ...layers.map(([name, color]) => groups([0, 'LAYER'], [2, name], [70, 0], [62, color], [6, 'CONTINUOUS'])),
    groups([0, 'ENDTAB'], [0, 'ENDSEC'], [0, 'SECTION'], [2, 'ENTITIES']),
    ...entitiesOf(await loadPolylines(job.store, data, frame)),
    groups([0, 'ENDSEC'], [0, 'EOF']),
  ]);
};
