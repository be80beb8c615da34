import { labelsOf } from '../../geometry/layer.ts';
import { defineTool } from '../define-tool.ts';

export const labels = defineTool({
  name: 'labels',
  title: 'Labels',
  summary: 'Keeps the chosen segments of a segmentation, or the chosen parts of a labelled grid.',
  inputs: [{ name: 'grid', kinds: ['voxels'], label: 'Grid', help: 'A voxel grid with labels.' }],
  parameters: [
    {
      name: 'keep',
      label: 'Keep',
      help: 'Numbers or names of labels, with commas between them. "meshwright info" lists a grid\'s.',
      type: 'text',
      placeholder: 'A,B',
      isRequired: true,
      suggest: (grid) => labelsOf(grid)?.[0]?.label.toString(),
    },
    { name: 'invert', label: 'Invert', help: 'Remove those labels, and keep the rest.', type: 'switch' },
  ],
  output: { kind: 'voxels', suffix: 'labels', colorBy: 'material' },
  isCpuOnly: true,
  figures: { volume: 'volume' },
  example: 'meshwright labels abdomen.seg.nrrd -o liver.nrrd --keep Liver,3',
  load: () => import('./labels.ts'),
});
