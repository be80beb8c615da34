import { defineTool } from '../define-tool.ts';

export const select = defineTool({
  name: 'select',
  title: 'Select',
  summary: 'Deletes, keeps or splits off the triangles or points inside an outline, all the way through.',
  inputs: [{ name: 'layer', kinds: ['mesh', 'cloud'], label: 'Layer', help: 'What to select from.' }],
  parameters: [
    {
      name: 'action',
      label: 'Then',
      help: 'What becomes of the part inside.',
      type: 'choice',
      choices: { delete: 'Delete it', keep: 'Keep only it', split: 'Split it off' },
      default: 'delete',
    },
    {
      name: 'outline',
      label: 'Outline',
      help: 'The corners of a flat polygon.',
      type: 'numbers',
      placeholder: 'X,Y,Z,...',
      isRequired: true,
      panel: 'none',
    },
    {
      name: 'eye',
      label: 'Eye',
      help: 'The point that the outline is seen from. Without it, the outline is seen square on.',
      type: 'numbers',
      placeholder: 'X,Y,Z',
      counts: [3],
      panel: 'none',
    },
  ],
  output: { suffix: 'edited', isEdit: true },
  isCpuOnly: true,
  acceptsDegrees: true,
  farPieces: 'exact',
  example: 'meshwright select site.las -o plot.las --outline 0,0,0,40,0,0,40,25,0,0,30,0 --action keep',
  load: () => import('./select.ts'),
});
