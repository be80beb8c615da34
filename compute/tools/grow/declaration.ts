import { defineTool } from '../define-tool.ts';
import { SCAN_INPUT } from '../shared/scans.ts';

const BOUND = { type: 'number', placeholder: 'V', min: -Infinity } as const;

export const grow = defineTool({
  name: 'grow',
  title: 'Grow from a seed',
  summary: 'Makes a mask of the tissue that is joined to a point of a scan.',
  inputs: [SCAN_INPUT],
  parameters: [
    {
      name: 'at',
      label: 'Seed',
      help: 'A point in the tissue, or several.',
      type: 'numbers',
      placeholder: 'X,Y,Z,...',
      isRequired: true,
    },
    {
      ...BOUND,
      name: 'min',
      label: 'At least',
      help: 'The least value to take. With neither bound, the mask reaches half way to the tissues round the seed.',
    },
    { ...BOUND, name: 'max', label: 'At most', help: 'The greatest value to take.' },
  ],
  output: { kind: 'voxels', suffix: 'grown', style: { color: '#a870e6' }, keepsInputsVisible: true },
  figures: { volume: 'volume', leastValue: 'ratio', greatestValue: 'ratio' },
  isCpuOnly: true,
  example: 'meshwright grow ct.nii.gz -o aorta.nrrd --at 12,-40,210',
  load: () => import('./grow.ts'),
});
