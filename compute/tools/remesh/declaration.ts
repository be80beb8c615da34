import { defineTool } from '../define-tool.ts';
import { CREASE } from '../shared/crease.ts';

export const remesh = defineTool({
  name: 'remesh',
  title: 'Remesh',
  summary: 'Covers a mesh with even, nearly equilateral triangles, and keeps its creases, borders and textures.',
  inputs: [{ name: 'mesh', kinds: ['mesh'], label: 'Mesh', help: 'The mesh to cover anew.' }],
  parameters: [
    {
      name: 'edge',
      label: 'Edge length',
      help: 'Of the new triangles. If left out, there are about as many as before, and at least 5,000.',
      type: 'length',
      placeholder: 'D',
    },
    CREASE,
  ],
  output: { kind: 'mesh', suffix: 'remeshed' },
  figures: { edge: 'length', meanEdge: 'length' },
  bytesPerTriangle: 600,
  isCpuOnly: true,
  farPieces: 'gathered',
  example: 'meshwright remesh part.stl -o even.ply --edge 0.5',
  load: () => import('./remesh.ts'),
});
