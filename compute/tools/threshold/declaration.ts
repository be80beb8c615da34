import { defineTool } from '../define-tool.ts';
import { testedAttribute } from './tested.ts';

export const threshold = defineTool({
  name: 'threshold',
  title: 'Threshold',
  summary: 'Keeps the voxels whose grey value, or other value, lies in a range, such as bone in a CT scan.',
  inputs: [{ name: 'grid', kinds: ['voxels'], label: 'Grid', help: 'A voxel grid with a value for each voxel.' }],
  parameters: [
    {
      name: 'attribute',
      label: 'By',
      help: "The attribute to test. Without it, the grid's newest.",
      type: 'attribute',
      placeholder: 'NAME',
      suggest: (grid) => (grid.kind === 'voxels' ? testedAttribute(grid)?.name : undefined),
    },
    {
      name: 'min',
      label: 'At least',
      help: 'The least value to keep.',
      type: 'number',
      placeholder: 'V',
      min: -Infinity,
    },
    {
      name: 'max',
      label: 'At most',
      help: 'The greatest value to keep.',
      type: 'number',
      placeholder: 'V',
      min: -Infinity,
    },
  ],
  output: { kind: 'voxels', suffix: 'threshold' },
  isCpuOnly: true,
  figures: { volume: 'volume' },
  example: 'meshwright threshold ct.nii.gz -o bone.nrrd --min 300',
  load: () => import('./threshold.ts'),
});
