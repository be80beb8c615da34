import { defineTool } from '../define-tool.ts';

export const register = defineTool({
  name: 'register',
  title: 'Register',
  summary: 'Moves a scan or a mesh on to another that shares part of its surface, from any pose.',
  inputs: [
    { name: 'moving', kinds: ['cloud', 'mesh'], label: 'Moving', help: 'The cloud or mesh to move.' },
    {
      name: 'fixed',
      kinds: ['cloud', 'mesh'],
      label: 'Fixed',
      help: 'The cloud or mesh to fit it to. The result takes its units and coordinate system.',
      isArgument: true,
      givesFrame: true,
      staysVisible: true,
    },
  ],
  parameters: [
    { name: 'scale', label: 'Scale too', help: 'Also find the scale, as a model from photos needs.', type: 'switch' },
    {
      name: 'refineOnly',
      label: 'Refine only',
      help: 'Start from where the layer lies, which is nearly right, and search no other pose.',
      type: 'switch',
    },
    {
      name: 'from',
      label: 'From',
      help: "Three or more points on the moving layer, in the fixed layer's units, to start from in place of a search.",
      type: 'numbers',
      placeholder: 'X,Y,Z,...',
      panel: 'more',
    },
    {
      name: 'to',
      label: 'To',
      help: 'Roughly the same points on the fixed layer, in the same order.',
      type: 'numbers',
      placeholder: 'X,Y,Z,...',
      panel: 'more',
    },
  ],
  output: { suffix: 'registered' },
  isCpuOnly: true,
  figures: { rms: 'length', overlap: 'fraction', residuals: 'length', scaleFactor: 'ratio' },
  example: 'meshwright register back.ply front.ply -o back-fitted.ply',
  load: () => import('./register.ts'),
});
