import * as z from 'zod';
import { InputError } from '../../core/errors.ts';
import { MAX_COORDINATE } from '../../geometry/build-mesh.ts';
import { graphOfPoints } from '../../geometry/curves.ts';
import { UNITS } from '../../geometry/frame.ts';
import type { Reader } from '../format.ts';
import { NODE_COLUMNS, readCurveText, storeWithColumns } from './node-columns.ts';

const coordinate = z.number().min(-MAX_COORDINATE).max(MAX_COORDINATE);
const whole = z.int().optional();
const curveFile = z.object({
  version: z.literal(1),
  units: z.enum(UNITS).optional(),
  nodes: z
    .array(
      z.object({
        x: coordinate,
        y: coordinate,
        z: coordinate,
        radius: coordinate,
        type: whole,
        parent: whole,
        id: whole,
      }),
    )
    .min(1),
  edges: z.array(z.tuple([z.int().min(0), z.int().min(0)])),
});

export function parsedJson<T>(text: string, schema: z.ZodType<T>, kind: string): T {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    throw new InputError('the file is cut short, or is not JSON');
  }
  const { success, data, error } = schema.safeParse(json);
  if (!success) throw new InputError(`${error.issues[0].path.join('.')} is not as a ${kind} file has it`);
  return data;
}

/** The nodes and edges of a file that `writeCurveJson` wrote. The branches follow from them. */
export const readCurveJson: Reader = async (job, source) => {
  const { units, nodes, edges } = parsedJson(await readCurveText(source), curveFile, 'curve');
  const seen = new Set<number>();
  for (const [index, [a, b]] of edges.entries()) {
    const key = Math.min(a, b) * nodes.length + Math.max(a, b);
    if (a === b || Math.max(a, b) >= nodes.length || seen.has(key))
      throw new InputError(`edge ${index} repeats another, or does not join two of the file's nodes`);
    seen.add(key);
  }
  const graph = graphOfPoints(
    Float64Array.from(nodes.flatMap((node) => [node.x, node.y, node.z])),
    Uint32Array.from(edges.flat()),
    Float32Array.from(nodes, ({ radius }) => radius),
  );
  const [type, parent, id] = NODE_COLUMNS.map((name) => nodes.flatMap((node) => node[name] ?? []));
  return { data: await storeWithColumns(job.store, graph, { type, parent, id }), units };
};
