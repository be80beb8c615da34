import { findContacts } from '../../algorithms/repair/crossings/contacts.loop.ts';
import { putBlob } from '../../core/store.ts';
import { type Attribute, RangeTracker, withAttribute } from '../../geometry/attribute.ts';
import { loadMeshShape } from '../../geometry/mesh.ts';
import { DEFECT, DEFECTS } from '../../geometry/topology/defects.ts';
import { examine } from '../../geometry/topology/examine.ts';
import { connectivityOf } from '../../geometry/topology/surface.ts';
import { vectorAt } from '../../geometry/vector.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { health } from './declaration.ts';

export const run: ToolFunction<typeof health> = async ({ job, clock }, inputs) => {
  const data = inputs.mesh;
  const surface = await clock.time('connect', async () => connectivityOf(job, await loadMeshShape(job.store, data)));
  const { report, defects } = await clock.time('examine', () => examine(job, surface));
  const { points, pointOfVertex, mesh } = surface;
  const { count, isMet } = await clock.time('crossings', () => findContacts(job, { ...mesh, indices: points }));
  for (let at = isMet.indexOf(1); at >= 0; at = isMet.indexOf(1, at + 1))
    for (const point of vectorAt(points, at)) defects[point] ||= DEFECT.crossing;
  for (let vertex = 0; count > 0 && vertex < defects.length; vertex++) defects[vertex] = defects[pointOfVertex[vertex]];
  const attribute: Attribute = {
    name: DEFECTS,
    type: 'uint8',
    components: 1,
    values: await putBlob(job.store, defects),
    range: new RangeTracker().add(defects).range,
  };
  return {
    data: { ...data, attributes: withAttribute(data.attributes, attribute) },
    report: { ...report, crossings: count },
  };
};
