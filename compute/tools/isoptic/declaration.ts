import type { ParameterValues } from '../../geometry/layer.ts';
import type { Parameter, ToolDeclaration } from '../declaration.ts';
import { MEASURE, OBJECT } from '../solid-angle/declaration.ts';
import { LENS, SHARE } from './picture.ts';

export const TOLERANCE: Parameter = {
  name: 'tolerance',
  label: 'Tolerance (sr)',
  help: 'How far the solid angle may be from the one asked for. Without it, 0.002, or a two-hundredth of a small angle.',
  type: 'number',
  placeholder: 'T',
  min: 1e-6,
  max: 1,
  panel: 'more',
};

const usesLens = ({ share }: ParameterValues): boolean => share !== undefined;

export const isoptic: ToolDeclaration = {
  name: 'isoptic',
  title: 'Isoptic surface',
  summary: 'Finds every place from which a mesh fills the same part of the view.',
  inputs: [OBJECT],
  parameters: [
    {
      name: 'angle',
      label: 'Solid angle (sr)',
      help: 'In steradians, above 0 and below 2π. Several angles give a surface each.',
      type: 'numbers',
      placeholder: 'SR',
      default: [1],
    },
    SHARE,
    ...LENS.map((parameter) => ({ ...parameter, appliesWhen: usesLens })),
    {
      name: 'step',
      label: 'Step',
      help: "The spacing of the vertices, in the mesh's units. Without it, a thirty-second of the search radius.",
      type: 'length',
      placeholder: 'S',
    },
    {
      name: 'search',
      label: 'Search',
      help: 'The grid tries every place and is slow. A flood may miss separate sheets. Rays need a star-shaped surface.',
      type: 'choice',
      choices: { auto: 'Coarse to fine', grid: 'Full grid', flood: 'Flood fill', rays: 'Rays from the centre' },
      default: 'auto',
      panel: 'more',
    },
    TOLERANCE,
    MEASURE,
    {
      name: 'decimate',
      label: 'Decimate first',
      help: 'Searches round a reduced copy of a dense mesh where the tolerance allows, and checks against the original.',
      type: 'switch',
      default: true,
      panel: 'more',
    },
    {
      name: 'points',
      label: 'Points only',
      help: 'Gives the points that were found, as a cloud.',
      type: 'switch',
      panel: 'more',
    },
  ],
  alternatives: { label: 'Size in view', names: ['angle', 'share'] },
  output: {
    kind: 'mesh',
    kindFor: ({ points }) => (points ? 'cloud' : undefined),
    suffix: 'isoptic',
    look: { opacity: 0.35 },
    keepsInputsVisible: true,
  },
  example: 'meshwright isoptic statue.ply -o surface.glb --angle 0.5',
  load: async () => (await import('./isoptic.ts')).findIsoptics,
};
