import { MAX_LABEL } from '../../geometry/voxel-grid.ts';
import { defineTool } from '../define-tool.ts';
import { MASK_FIGURES } from '../shared/scans.ts';
import { STROKES } from '../shared/strokes.ts';

export const paint = defineTool({
  name: 'paint',
  title: 'Paint',
  summary: 'Adds to a mask, or erases from it, along the strokes of a brush.',
  inputs: [
    {
      name: 'mask',
      kinds: ['voxels'],
      label: 'Mask',
      help: 'A mask or a grid of labels; or a scan, on which a new mask is begun.',
    },
  ],
  parameters: [
    { ...STROKES, panel: 'none' },
    { name: 'erase', label: 'Erase', help: 'Take the voxels under the brush away.', type: 'switch' },
    {
      name: 'slice',
      label: 'Brush',
      help: "A ball, or a disc that stays in one slice across one of the grid's own axes.",
      type: 'choice',
      choices: { none: 'Ball', x: 'Disc across x', y: 'Disc across y', z: 'Disc across z' },
      default: 'none',
      panel: 'none',
    },
    {
      name: 'label',
      label: 'Label',
      help: 'Which label of a labelled grid to paint, over any other, or to erase. Without it, the first is painted and all are erased.',
      type: 'integer',
      placeholder: 'N',
      min: 1,
      max: MAX_LABEL,
      panel: 'none',
    },
  ],
  output: { kind: 'voxels', suffix: 'painted', isEdit: true },
  figures: MASK_FIGURES,
  isCpuOnly: true,
  example: 'meshwright paint bone.nrrd -o mended.nrrd --strokes 10,20,30,2.5,18,20,30,2.5 --slice z',
  load: () => import('./paint.ts'),
});
