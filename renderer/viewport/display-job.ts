import type { DisplayCopy, DisplayStyle } from '../../compute/display/display-copy.ts';
import type { CloudData } from '../../compute/geometry/cloud/cloud.ts';
import type { MeshData } from '../../compute/geometry/mesh.ts';
import { runJob } from '../jobs/jobs.ts';
import type { LayerObject, ObjectOrder } from './layer-object.ts';

export function styleOf({ layer: { colorBy, up }, maxPoints, hasWireframe, shading }: ObjectOrder): DisplayStyle {
  return { colorBy, up, maxPoints, hasWireframe, shading };
}

/** Has a pool worker prepare the copy. Undefined if that was cancelled, or failed and has said so. */
export async function withDisplayCopy(
  order: ObjectOrder<MeshData | CloudData>,
  build: (copy: DisplayCopy) => Promise<LayerObject | undefined>,
): Promise<LayerObject | undefined> {
  const { layer, data, signal } = order;
  let built: LayerObject | undefined;
  const use = async (copy: DisplayCopy): Promise<void> => {
    built = await build(copy);
    if (built) built.histogram = copy.histogram;
  };
  await runJob({
    title: `Show ${layer.name}`,
    request: { kind: 'display', data, style: styleOf(order) },
    use,
    isChore: true,
    signal,
  });
  return built;
}
