// A mesh, curves or a cloud as the arrays that both of VTK's formats write.
import type { Job } from '../../core/job.ts';
import { asNumbers, isNumberType, type NumberArray, type NumberType, SCALAR_BYTES } from '../../core/scalars.ts';
import { getBlob } from '../../core/store.ts';
import {
  type Attribute,
  columnValues,
  fullBrightness,
  isColor,
  NORMAL,
  readColumn,
  UV,
} from '../../geometry/attribute.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { branchesOf } from '../../geometry/curve-graph.ts';
import { type CurveData, loadCurves, RADIUS } from '../../geometry/curves.ts';
import { loadCoordinates, type MeshData } from '../../geometry/mesh.ts';
import { packFields } from '../../geometry/records.ts';
import { loneNodes, measuresOf } from '../curves/curve-text.ts';
import { warnOfLostMaterialParts } from '../io/mesh-export.ts';
import { recordsInSourceOrder } from '../io/source-order.ts';
import { shortDecimal } from '../text/write-text.ts';
import type { ArrayFormat } from './dataset.ts';

const BRANCH_COLUMNS = ['length', 'meanRadius', 'leastRadius', 'tortuosity'] as const;
const RUN = 3 * 2 ** 16;

export type Runs = () => AsyncIterable<NumberArray> | Iterable<NumberArray>;

export interface OutputArray extends ArrayFormat {
  /** Whole tuples in each. */
  runs: Runs;
}

export interface OutputCells {
  count: number;
  /** How many points they name in all. */
  size: number;
  /** Some whole cells at a time, with the number of points that each of those has. */
  runs: () => Iterable<[points: Int32Array, each: number]>;
}

export interface PolyData {
  subject: string;
  pointCount: number;
  points: OutputArray;
  cells: Partial<Record<'Verts' | 'Lines' | 'Polys', OutputCells>>;
  pointArrays: OutputArray[];
  cellArrays: OutputArray[];
}

export type PolyLayer = MeshData | CurveData | CloudData;

export function polyDataOf(job: Job, data: PolyLayer): Promise<PolyData> {
  return data.kind === 'mesh' ? ofMesh(job, data) : data.kind === 'curves' ? ofCurves(job, data) : ofCloud(job, data);
}

function pointsOf(values: Float32Array | Float64Array): OutputArray {
  const type = values instanceof Float32Array ? 'float32' : 'float64';
  return { name: 'Points', type, components: 3, runs: () => runsOf(values, RUN) };
}

function* runsOf<T extends NumberArray>(values: T, length: number): Generator<T> {
  for (let at = 0; at < values.length; at += length) yield values.subarray(at, at + length) as T;
}

/** `read` gives the attribute's values, with their scaling applied, in the type that it is asked for. */
function arrayOf(attribute: Attribute, read: (type: NumberType) => ReturnType<Runs>): OutputArray {
  const { name, components, scaling } = attribute;
  const type = isNumberType(attribute.type) && !scaling ? attribute.type : 'float64';
  const role = name === NORMAL && components === 3 ? 'normal' : name === UV && components === 2 ? 'uv' : undefined;
  if (!isColor(attribute)) return { name, type, components, role, runs: () => read(type) };
  // VTK takes only bytes as colours.
  const gain = 255 / fullBrightness(attribute);
  async function* runs(): AsyncGenerator<Uint8Array> {
    for await (const run of read(type))
      yield new Uint8Array(Uint8ClampedArray.from(run, (value) => gain * value).buffer);
  }
  return { name, type: 'uint8', components, role: 'color', runs };
}

function arraysOf({ store }: Job, attributes: readonly Attribute[], count: number): OutputArray[] {
  return attributes.map((attribute) =>
    arrayOf(attribute, async function* () {
      yield* runsOf(columnValues(await readColumn(store, attribute, 0, count)), RUN * attribute.components);
    }),
  );
}

async function ofMesh(job: Job, data: MeshData): Promise<PolyData> {
  warnOfLostMaterialParts(job, 'VTK', data.materials ?? [], []);
  const isSingle = !data.coordinates && data.origin.every((value) => value === 0);
  const points = await (isSingle ? getBlob(job.store, data.positions, Float32Array) : loadCoordinates(job.store, data));
  const indices = await getBlob(job.store, data.indices, Int32Array);
  return {
    subject: 'Mesh',
    pointCount: data.vertexCount,
    points: pointsOf(points),
    cells: {
      Polys: {
        count: data.triangleCount,
        size: indices.length,
        runs: () => [...runsOf(indices, RUN)].map((run) => [run, 3]),
      },
    },
    pointArrays: arraysOf(job, data.attributes, data.vertexCount),
    cellArrays: [],
  };
}

/** A polyline for each branch, with its measures. */
async function ofCurves(job: Job, data: CurveData): Promise<PolyData> {
  const graph = await loadCurves(job.store, data);
  const [lone, branches] = [loneNodes(graph), branchesOf(graph)];
  const cellsOf = (lists: number[][]): OutputCells => ({
    count: lists.length,
    size: lists.reduce((sum, nodes) => sum + nodes.length, 0),
    runs: () => lists.map((nodes) => [Int32Array.from(nodes), nodes.length]),
  });
  // Vertices come before lines among the cells. Zero stands for a measure that a cell does not have.
  const cellArrays = BRANCH_COLUMNS.map((name): OutputArray => {
    const values = Float64Array.from([
      ...lone.map((node) => (name.endsWith('Radius') ? Number(shortDecimal(graph.radii[node])) : 0)),
      ...branches.map((branch) => measuresOf(branch)[name] ?? 0),
    ]);
    return { name, type: 'float64', components: 1, runs: () => [values] };
  });
  return {
    subject: 'Curves',
    pointCount: data.nodeCount,
    points: pointsOf(
      Float64Array.from(graph.positions, (value, at) => Number(shortDecimal(value, graph.origin[at % 3]))),
    ),
    cells: { Verts: cellsOf(lone.map((node) => [node])), Lines: cellsOf(branches.map(({ nodes }) => nodes)) },
    pointArrays: arraysOf(job, data.attributes, data.nodeCount).map((array) =>
      array.name === RADIUS ? { ...array, role: 'scalars' } : array,
    ),
    cellArrays,
  };
}

/** Each point is a cell too, or VTK would not draw it. */
async function ofCloud(job: Job, cloud: CloudData): Promise<PolyData> {
  const { pointCount } = cloud;
  const streamed = (attribute: Attribute): OutputArray =>
    arrayOf(attribute, async function* (type) {
      const { name, components } = attribute;
      const { fields, end } = packFields([{ name, type, components }]);
      for await (const { bytes, count } of recordsInSourceOrder(job, cloud, end, [{ attribute, field: fields[0] }]))
        yield asNumbers(type, bytes.slice(0, count * components * SCALAR_BYTES[type]));
    });
  function* runs(): Generator<[Int32Array, number]> {
    for (let first = 0; first < pointCount; first += RUN)
      yield [new Int32Array(Math.min(RUN, pointCount - first)).map((_, at) => first + at), 1];
  }
  return {
    subject: 'Points',
    pointCount,
    points: { ...streamed(cloud.coordinates), name: 'Points' },
    cells: { Verts: { count: pointCount, size: pointCount, runs } },
    pointArrays: cloud.attributes.map(streamed),
    cellArrays: [],
  };
}

/** Some values as text, with `each` on a line. */
export function linesOf(values: NumberArray, each: number): string {
  const wordOf = values instanceof Float32Array ? (value: number) => shortDecimal(value) : String;
  let text = '';
  for (let at = 0; at < values.length; at++) {
    const value = values[at];
    // These are the words that C++ reads.
    text += Number.isFinite(value) ? wordOf(value) : Number.isNaN(value) ? 'nan' : value > 0 ? 'inf' : '-inf';
    text += (at + 1) % each === 0 ? '\n' : ' ';
  }
  return text;
}
