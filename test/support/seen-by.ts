import { findVisibility } from '../../compute/algorithms/visibility/visibility.ts';
import { getBlob } from '../../compute/core/store.ts';
import { occlusion } from '../../compute/tools/occlusion/declaration.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { newJob, store } from './workspace.ts';

/** For each camera, how often it is said to see each point, in source order. */
export async function seenBy(cloud, cameras, gpu, options = {}) {
  const sourceIndices = await getBlob(store, cloud.sourceIndices, Uint32Array);
  const seen = cameras.cameras.map(() => new Uint8Array(cloud.pointCount));
  const see = async ({ chunk: { first, count }, visibilities }) => {
    for (const { cameraView, mask } of visibilities)
      for (let i = 0; i < count; i++) seen[cameraView.index][sourceIndices[first + i]] += (mask[i >> 5] >>> i) & 1;
  };
  const watch = async (context) => ({
    report: { projected: (await findVisibility(context, cloud, cameras, [{ see }], options)).projected },
  });
  await runTool(newJob(), { ...occlusion, load: async () => ({ run: watch }) }, { cloud, cameras }, {}, gpu);
  return seen;
}
