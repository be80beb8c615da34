import { centreOf } from '../../geometry/bounds.ts';
import type { Extent } from '../../geometry/extent.ts';
import type { LayerData } from '../../geometry/layer.ts';
import { add, type Vec3 } from '../../geometry/vector.ts';
import { defineTool } from '../define-tool.ts';
import { MEASURE, OBJECT } from '../shared/view-parameters.ts';

/** A place from which all of a mesh is in view. */
function placeBeside(_: LayerData, { bounds, diagonal }: Extent): Vec3 {
  return add(centreOf(bounds), [0.7 * diagonal, 0, 0]);
}

export const solidAngle = defineTool({
  name: 'solid-angle',
  title: 'Solid angle',
  summary: 'Measures how much of the view from a point a mesh fills.',
  inputs: [OBJECT],
  parameters: [
    {
      name: 'at',
      label: 'Point',
      help: "Where the eye is, in the mesh's coordinates.",
      type: 'numbers',
      placeholder: 'X,Y,Z',
      counts: [3],
      isRequired: true,
      suggest: placeBeside,
    },
    MEASURE,
    {
      name: 'outline',
      label: 'Outline',
      help: 'Also lists the arcs of the outline, each as two unit directions.',
      type: 'switch',
      panel: 'none',
    },
  ],
  isUnlisted: true,
  figures: { steradians: 'solid-angle', shareOfSphere: 'fraction' },
  isQuickOnCpu: () => true,
  example: 'meshwright solid-angle statue.ply --at 0,1.5,4',
  load: () => import('./solid-angle.ts'),
});
