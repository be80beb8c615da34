import { defineTool } from '../define-tool.ts';

export const section = defineTool({
  name: 'section',
  title: 'Section',
  summary: 'Gives the outline or the profile of a mesh, cloud or raster, in a plane or along a line.',
  inputs: [
    {
      name: 'model',
      kinds: ['mesh', 'cloud', 'raster'],
      label: 'Layer',
      help: 'A mesh, a cloud or a raster of heights.',
    },
  ],
  parameters: [
    {
      name: 'line',
      label: 'Line',
      help: 'Two points or more, in place of a plane. The section stands upright on the line through them.',
      type: 'numbers',
      placeholder: 'X,Y,Z,...',
      panel: 'none',
    },
    {
      name: 'normal',
      label: 'Normal',
      help: 'Square to the plane. Without it, an object is cut level, and a site upright along its longer side.',
      type: 'numbers',
      placeholder: 'DX,DY,DZ',
      counts: [3],
      appliesWhen: ({ line }) => !line,
    },
    {
      name: 'at',
      label: 'Through',
      help: 'A point of the plane. Without it, the middle of the layer.',
      type: 'numbers',
      placeholder: 'X,Y,Z',
      counts: [3],
      appliesWhen: ({ line }) => !line,
    },
    {
      name: 'thickness',
      label: 'Thickness',
      help: "Of the slab that a cloud's points are taken from. Three spacings by default.",
      type: 'length',
      placeholder: 'T',
      forKind: 'cloud',
    },
  ],
  output: { kind: 'curves', suffix: 'section', keepsInputsVisible: true },
  figures: { area: 'area', length: 'length', thickness: 'length' },
  isCpuOnly: true,
  farPieces: 'exact',
  example: 'meshwright section part.stl -o outline.dxf --at 0,0,12 --normal 0,0,1',
  load: () => import('./section.ts'),
});
