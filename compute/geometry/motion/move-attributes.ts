import type { Job } from '../../core/job.ts';
import { type Attribute, columnValues, DISTANCE, elementBytes, NORMAL, readColumn, THICKNESS } from '../attribute.ts';
import { AttributeWriter } from '../attribute-writer.ts';
import { RADIUS, STATION } from '../curves.ts';
import { WORLD_AXES } from '../grid-frame.ts';
import { movedTriples, type Similarity } from './similarity.ts';

/** The attributes that tools make in the model's units, by the power of a length that each is. */
const POWERS = new Map([
  ...[DISTANCE, THICKNESS, RADIUS, STATION, 'leastDiameter', 'greatestDiameter'].map((name) => [name, 1] as const),
  ['area', 2],
]);
const RUN_ELEMENTS = 2 ** 18;

/** Normals are turned and lengths scaled. The other columns are shared. */
export async function moveAttributes(
  job: Job,
  attributes: Attribute[],
  { rotation, scale }: Similarity,
): Promise<Attribute[]> {
  const isTurned = rotation.some((row, axis) => row[axis] !== WORLD_AXES[axis][axis]);
  const result: Attribute[] = [];
  for (const attribute of attributes) {
    if (isTurned && attribute.name === NORMAL && attribute.components === 3) {
      result.push(
        await rewritten(
          job,
          attribute,
          (values) => new Float32Array(movedTriples({ rotation, scale: 1, shift: [0, 0, 0] }, values)),
        ),
      );
    } else if (scale !== 1 && POWERS.has(attribute.name)) {
      const factor = scale ** (POWERS.get(attribute.name) ?? 0);
      const scaled = await rewritten(job, attribute, (values) =>
        new Float32Array(values).map((value) => value * factor),
      );
      const { reach = 0, tolerance } = attribute.diverging ?? {};
      const diverging = { reach: reach * factor, tolerance: tolerance && tolerance * factor };
      result.push({ ...scaled, ...(reach > 0 && { diverging }) });
    } else result.push(attribute);
  }
  return result;
}

async function rewritten(
  job: Job,
  attribute: Attribute,
  change: (values: ArrayLike<number>) => Float32Array,
): Promise<Attribute> {
  const { name, components, values } = attribute;
  const count = values.bytes / elementBytes(attribute);
  if (count === 0) return attribute;
  const writer = new AttributeWriter(job.store, { name, components, type: 'float32' });
  for (let first = 0; first < count; first += RUN_ELEMENTS) {
    await job.advance(`Moving ${name}`, first / count);
    await writer.append(
      change(columnValues(await readColumn(job.store, attribute, first, Math.min(RUN_ELEMENTS, count - first)))),
    );
  }
  return writer.finish(count);
}
