import { DEFECTS } from '../../geometry/topology/defects.ts';
import { defineTool } from '../define-tool.ts';

export const health = defineTool({
  name: 'health',
  title: 'Health',
  summary:
    'Measures a mesh, says whether it is closed, manifold and free of self-intersections, and marks its defects.',
  inputs: [{ name: 'mesh', kinds: ['mesh'], label: 'Mesh', help: 'The mesh to check.' }],
  parameters: [],
  output: { suffix: 'health', colorBy: DEFECTS },
  isCpuOnly: true,
  farPieces: 'gathered',
  figures: { volume: 'volume', area: 'area' },
  example: 'meshwright health part.stl --preview defects.png',
  load: () => import('./health.ts'),
});
