import { putBlob } from '../../core/store.ts';
import { type Attribute, RangeTracker, withAttribute } from '../../geometry/attribute.ts';
import { loadMeshShape } from '../../geometry/mesh.ts';
import { DEFECTS } from '../../geometry/topology/defects.ts';
import { examine } from '../../geometry/topology/examine.ts';
import { surfaceOf } from '../../geometry/topology/surface.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { health } from './declaration.ts';

export const run: ToolFunction<typeof health> = async ({ job, clock }, inputs) => {
  const data = inputs.mesh;
  const surface = await clock.time('connect', async () => surfaceOf(job, await loadMeshShape(job.store, data)));
  const { report, defects } = await clock.time('examine', () => examine(job, surface));
  const attribute: Attribute = {
    name: DEFECTS,
    type: 'uint8',
    components: 1,
    values: await putBlob(job.store, defects),
    range: new RangeTracker().add(defects).range,
  };
  return { data: { ...data, attributes: withAttribute(data.attributes, attribute) }, report };
};
