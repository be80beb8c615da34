import { DEFAULT_RESOLUTION } from '../../algorithms/voxelize/grid-space.ts';
import { sizeOf } from '../../geometry/bounds.ts';
import { MAX_GRID_SIDE } from '../../geometry/voxel-grid.ts';
import { defineTool } from '../define-tool.ts';

export const voxelize = defineTool({
  name: 'voxelize',
  title: 'Voxelize',
  summary: "Turns a mesh's surface, its inside, or a point cloud into voxels.",
  inputs: [
    {
      name: 'mesh',
      kinds: ['mesh', 'cloud'],
      label: 'Model',
      help: 'A mesh, which need not be closed, or a point cloud.',
    },
  ],
  parameters: [
    {
      name: 'resolution',
      label: 'Resolution',
      help: `Voxels along the longest side of the model's bounds; by default ${DEFAULT_RESOLUTION} along its own length, however it is turned.`,
      type: 'integer',
      placeholder: 'N',
      min: 1,
      max: MAX_GRID_SIDE,
    },
    {
      name: 'voxelSize',
      label: 'Voxel size',
      help: "The side of one voxel in the model's units, or its sides along x, y and z.",
      type: 'numbers',
      counts: [1, 3],
      placeholder: 'S',
      suggest: (_, { longestSide }) => [Number((longestSide / DEFAULT_RESOLUTION).toPrecision(1)) || 1],
    },
    {
      name: 'solid',
      label: 'Solid',
      help: 'Set the voxels whose centres are inside. Holes are capped, flipped faces turned and overlapping parts united.',
      type: 'switch',
    },
    {
      name: 'withSurface',
      label: 'Add the surface',
      help: "Add the surface's voxels to the solid, so that parts thinner than a voxel are kept.",
      type: 'switch',
      appliesWhen: ({ solid }) => solid === true,
    },
    {
      name: 'surface',
      label: 'Surface',
      help: 'Conservative sets every voxel that the surface touches. Thin sets just enough that no path through faces of voxels crosses it.',
      type: 'choice',
      choices: { conservative: 'Conservative', thin: 'Thin' },
      default: 'conservative',
      appliesWhen: ({ solid, withSurface }) => solid !== true || withSurface === true,
    },
    {
      name: 'material',
      label: 'Label by',
      help: "Give each voxel a label, from the mesh's connected parts or from its materials.",
      type: 'choice',
      choices: { none: 'Nothing', parts: 'Parts', materials: 'Materials' },
      default: 'none',
    },
    {
      name: 'color',
      label: 'Colour',
      help: "Give each voxel a colour, from the mesh's textures or vertex colours, or from the cloud's points.",
      type: 'switch',
    },
  ],
  alternatives: { label: 'Grid by', names: ['resolution', 'voxelSize'], isOptional: true },
  output: { kind: 'voxels', suffix: 'voxels' },
  figures: { volume: 'volume' },
  isQuickOnCpu(model, { resolution = DEFAULT_RESOLUTION, voxelSize, color, material = 'none' }) {
    if (model.kind !== 'mesh') return true;
    const across = voxelSize
      ? Math.max(...sizeOf(model.bounds)) / Math.min(...[voxelSize].flat().map(Number))
      : resolution;
    return model.triangleCount <= 250_000 && Number(across) <= 512 && !color && material === 'none';
  },
  example: 'meshwright voxelize scan.ply -o scan.nrrd --resolution 512 --solid',
  load: () => import('./voxelize.ts'),
  kernels: async (gpu, { solid }) =>
    solid
      ? (await import('../../algorithms/voxelize/crossings/device-solid.ts')).solidKernels(gpu)
      : (await import('../../algorithms/voxelize/surface/gpu.ts')).surfaceKernels(gpu),
});
