import { defineTool } from '../define-tool.ts';
import { SCAN_INPUT } from '../shared/scans.ts';

export const straighten = defineTool({
  name: 'straighten',
  title: 'Straighten',
  summary: 'Resamples a scan along a centre line, so that the vessel runs straight up z.',
  inputs: [
    SCAN_INPUT,
    {
      name: 'line',
      kinds: ['curves'],
      label: 'Line',
      help: 'A centre line. Of a skeleton, its longest branch is taken.',
      isArgument: true,
    },
  ],
  parameters: [
    {
      name: 'width',
      label: 'Width',
      help: "Of each slice, in the scan's units. Without it, three times the line's greatest diameter.",
      type: 'length',
      placeholder: 'W',
    },
  ],
  output: { kind: 'voxels', suffix: 'straightened', keepsInputsVisible: true },
  figures: { lineLength: 'length' },
  isCpuOnly: true,
  example: 'meshwright straighten ct.nii.gz path.vtk -o straight.nrrd --width 40',
  load: () => import('./straighten.ts'),
});
