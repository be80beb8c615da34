import { defineTool } from '../define-tool.ts';

export const repair = defineTool({
  name: 'repair',
  title: 'Repair',
  summary:
    'Makes a mesh a printable solid: removes self-intersections, joins shells and patches holes along the curve.',
  inputs: [{ name: 'mesh', kinds: ['mesh'], label: 'Mesh', help: 'The mesh to make solid.' }],
  parameters: [
    {
      name: 'thickness',
      label: 'Sheet thickness',
      help: "Given to open sheets, which hold no volume. If left out, a hundredth of the mesh's diagonal.",
      type: 'length',
      placeholder: 'D',
      panel: 'more',
    },
  ],
  output: { kind: 'mesh', suffix: 'repaired' },
  figures: { area: 'area', volume: 'volume' },
  bytesPerTriangle: 500,
  isCpuOnly: true,
  farPieces: 'gathered',
  example: 'meshwright repair scan.ply -o printable.stl',
  load: () => import('./repair.ts'),
});
