import { SKELETON_DEFAULTS } from '../../algorithms/skeleton/defaults.ts';
import { RADIUS } from '../../geometry/curves.ts';
import { defineTool } from '../define-tool.ts';
import { SKELETON_RESOLUTION } from '../shared/solid-parameters.ts';

export const skeleton = defineTool({
  name: 'skeleton',
  title: 'Skeleton',
  summary: 'Finds the centre curves of a solid, with a radius at each node.',
  inputs: [
    {
      name: 'model',
      kinds: ['mesh', 'voxels'],
      solid: {},
      label: 'Model',
      help: 'A mesh, which need not be closed, or a voxel grid, whose labels are taken one by one. Cavities are filled.',
    },
  ],
  parameters: [
    SKELETON_RESOLUTION,
    {
      name: 'strength',
      label: 'Strength',
      help: "The wall pushes with one over this power of the distance. Lower is smoother; higher follows the wall's detail.",
      type: 'number',
      placeholder: 'K',
      min: 1,
      max: 16,
      default: SKELETON_DEFAULTS.strength,
    },
    {
      name: 'divergence',
      label: 'Branch detail',
      help: 'The percentage of lowest-divergence points that may seed a branch. 0 gives the core alone; above 25, bumps and corners come in.',
      type: 'number',
      placeholder: 'PERCENT',
      max: 100,
      default: SKELETON_DEFAULTS.divergence,
    },
    {
      name: 'curvature',
      label: 'Corner branches',
      help: "Adds branches out to the surface's corners: this percentage of the range from the sharpest to a flat wall.",
      type: 'number',
      placeholder: 'PERCENT',
      max: 100,
      default: SKELETON_DEFAULTS.curvature,
      panel: 'more',
    },
    {
      name: 'distanceLimit',
      label: 'Distance limit',
      help: "Walls farther than this, in the model's units, do not push. None if it is left out.",
      type: 'length',
      placeholder: 'D',
      panel: 'more',
    },
    {
      name: 'visibility',
      label: 'Visibility test',
      help: 'A point is pushed only by the walls that it can see, so that limbs which lie close do not bend each other.',
      type: 'switch',
      default: SKELETON_DEFAULTS.visibility,
      panel: 'more',
    },
    {
      name: 'field',
      label: 'Field',
      help: 'The octree sums far charges in groups. The direct sum takes every one, and is far slower.',
      type: 'choice',
      choices: { octree: 'Octree', direct: 'Direct sum' },
      default: SKELETON_DEFAULTS.field,
      panel: 'more',
    },
    {
      name: 'tolerance',
      label: 'Tolerance',
      help: "The largest error of one group of charges, as a share of the nearest wall's push.",
      type: 'fraction',
      placeholder: 'T',
      default: SKELETON_DEFAULTS.tolerance,
      panel: 'more',
      appliesWhen: ({ field }) => field !== 'direct',
    },
    {
      name: 'keepPinholes',
      label: 'Keep pinholes',
      help: 'Give a loop even to tunnels and handles about a voxel wide, which are otherwise taken for roughness.',
      type: 'switch',
      panel: 'more',
    },
  ],
  output: { kind: 'curves', suffix: 'skeleton', colorBy: RADIUS, keepsInputsVisible: true },
  example: 'meshwright skeleton vessel.stl -o vessel.swc',
  load: () => import('./skeleton.ts'),
  kernels: async (_, parameters) => [
    (await import('../../algorithms/skeleton/field/gpu.ts')).fieldKernel({ ...parameters, method: parameters.field }),
  ],
});
