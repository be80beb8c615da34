import type { ParameterValues } from '../../geometry/layer.ts';
import { defineTool } from '../define-tool.ts';
import { LENS, SHARE } from '../shared/picture.ts';
import { MEASURE, OBJECT, TOLERANCE } from '../shared/view-parameters.ts';

const usesLens = ({ share }: ParameterValues): boolean => share !== undefined;

export const isoptic = defineTool({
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
    { ...LENS[0], appliesWhen: usesLens },
    { ...LENS[1], appliesWhen: usesLens },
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
    style: { opacity: 0.35 },
    keepsInputsVisible: true,
  },
  figures: {
    angle: 'solid-angle',
    angles: 'solid-angle',
    tolerance: 'solid-angle',
    step: 'length',
    searchRadius: 'length',
  },
  isSlowOnSoftware: true,
  example: 'meshwright isoptic statue.ply -o surface.glb --angle 0.5',
  load: () => import('./isoptic.ts'),
});
