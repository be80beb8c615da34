import { mainBodyOf } from '../../algorithms/solid-angle/main-body.ts';
import { loadSubject, SolidAngleMeter } from '../../algorithms/solid-angle/meter.ts';
import { STERADIANS } from '../../algorithms/solid-angle/steradians-attribute.ts';
import { UsageError } from '../../core/errors.ts';
import { bytesOf } from '../../core/scalars.ts';
import { buildMesh, MAX_COORDINATE } from '../../geometry/build-mesh.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { solidAngleSlice } from './declaration.ts';

export const run: ToolFunction<typeof solidAngleSlice> = async ({ job, clock, gpu, up }, inputs, parameters) => {
  const { mesh: data, radiusLimit } = await clock.time('prepare', () => mainBodyOf(job, inputs.mesh));
  const subject = await clock.time('prepare', () => loadSubject(job, data));
  const usualWidth = 4 * Math.min(subject.radius, radiusLimit);
  const { axis, position, width = usualWidth, resolution, measure } = parameters;
  if (Math.max(width, Math.abs(position ?? 0)) > MAX_COORDINATE / 2)
    throw new UsageError('the slice is too wide or too far off');
  const normal = 'xyz'.indexOf(axis === 'up' ? up : axis);
  const [u, v] = [(normal + 1) % 3, (normal + 2) % 3];
  const eyes = new Float64Array(3 * resolution ** 2);
  for (let sample = 0, at = 0; at < eyes.length; sample++, at += 3) {
    eyes[at + normal] = position === undefined ? subject.centre[normal] : position - data.origin[normal];
    eyes[at + u] = subject.centre[u] + width * ((sample % resolution) / (resolution - 1) - 0.5);
    eyes[at + v] = subject.centre[v] + width * (Math.floor(sample / resolution) / (resolution - 1) - 0.5);
  }
  const meter = new SolidAngleMeter(job, gpu, subject, measure);
  const angles = await clock.time('measure', () => meter.measure(eyes, 'Measuring'));

  const indices = new Uint32Array(6 * (resolution - 1) ** 2);
  for (let square = 0; 6 * square < indices.length; square++) {
    const low = square + Math.floor(square / (resolution - 1));
    indices.set([low, low + 1, low + resolution + 1, low, low + resolution + 1, low + resolution], 6 * square);
  }
  const slice = await buildMesh(job, {
    points: eyes.map((coordinate, at) => coordinate + data.origin[at % 3]),
    indices,
    columns: [{ name: STERADIANS, type: 'float32', components: 1, bytes: bytesOf(Float32Array.from(angles)) }],
  });
  const [leastSteradians, mostSteradians] = slice.attributes[0].range;
  return { data: slice, report: { evaluations: meter.evaluations, leastSteradians, mostSteradians } };
};
