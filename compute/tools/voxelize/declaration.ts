import { sizeOf } from '../../geometry/bounds.ts';
import { boundsOf } from '../../geometry/layer.ts';
import { MAX_GRID_SIDE } from '../../geometry/voxel-grid.ts';
import type { ToolDeclaration } from '../declaration.ts';

const DEFAULT_RESOLUTION = 256;

export const voxelize: ToolDeclaration = {
  name: 'voxelize',
  title: 'Voxelize',
  summary: "Sets every voxel that a mesh's surface passes through.",
  inputs: [{ name: 'mesh', kinds: ['mesh'], label: 'Mesh', help: 'The mesh to voxelize. It need not be closed.' }],
  parameters: [
    {
      name: 'resolution',
      label: 'Resolution',
      help: 'Voxels along the longest side of the mesh.',
      type: 'integer',
      placeholder: 'N',
      min: 1,
      max: MAX_GRID_SIDE,
      default: DEFAULT_RESOLUTION,
    },
    {
      name: 'voxelSize',
      label: 'Voxel size',
      help: "The side of one voxel, in the mesh's units.",
      type: 'length',
      placeholder: 'S',
      suggest: (mesh) => {
        const bounds = boundsOf(mesh);
        return Number((Math.max(...(bounds ? sizeOf(bounds) : [0])) / DEFAULT_RESOLUTION).toPrecision(1)) || 1;
      },
    },
  ],
  alternatives: { label: 'Grid by', names: ['resolution', 'voxelSize'] },
  output: { kind: 'voxels', suffix: 'voxels' },
  example: 'meshwright voxelize scan.ply -o scan.binvox --resolution 512',
  load: async () => (await import('./voxelize.ts')).voxelizeMesh,
};
