import { defineTool } from '../define-tool.ts';

export const drape = defineTool({
  name: 'drape',
  title: 'Drape',
  summary: 'Lays an orthophoto or another map over the heights of a terrain.',
  inputs: [
    { name: 'image', kinds: ['raster'], label: 'Image', help: 'An orthophoto, or any other raster.' },
    {
      name: 'heights',
      kinds: ['raster', 'cloud', 'mesh'],
      label: 'Heights',
      help: 'A raster of heights, a cloud or a mesh.',
      isArgument: true,
    },
  ],
  parameters: [],
  output: { suffix: 'draped' },
  isCpuOnly: true,
  example: 'meshwright drape orthophoto.tif terrain.tif --preview draped.png',
  load: () => import('./drape.ts'),
});
