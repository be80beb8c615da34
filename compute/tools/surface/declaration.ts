import { SMOOTHING_ROUNDS } from '../../algorithms/isosurface/defaults.ts';
import { defineTool } from '../define-tool.ts';
import { MASK_INPUT } from '../shared/scans.ts';
import { RESOLUTION, SOLID_INPUT } from '../shared/solid-parameters.ts';

export const surface = defineTool({
  name: 'surface',
  title: 'Surface',
  summary: 'Makes a smooth, closed, manifold mesh of a solid, or of a scan at a grey value.',
  inputs: [
    {
      ...SOLID_INPUT,
      help: 'A voxel grid, a scan with a level, or a mesh to voxelize first.',
      solid: { takesShear: true, readsScalars: () => true },
    },
    { ...MASK_INPUT, name: 'within', label: 'Within', help: "A mask that limits a level's surface.", isOptional: true },
  ],
  parameters: [
    {
      name: 'level',
      label: 'Level',
      help: "The grey value that a scan's surface follows, between its voxels, such as 300 for bone in CT.",
      type: 'number',
      placeholder: 'V',
      min: -Infinity,
    },
    {
      name: 'below',
      label: 'Below the level',
      help: 'The solid is what is darker than the level, such as an airway. In a distance field it always is.',
      type: 'switch',
      appliesWhen: ({ level }) => level !== undefined,
    },
    {
      name: 'eachLabel',
      label: 'A mesh for each label',
      help: 'Also gives each label of a segmentation as a closed mesh of its own, with its name and colour.',
      type: 'switch',
      appliesWhen: ({ level }) => level === undefined,
    },
    {
      name: 'smoothing',
      label: 'Smoothing',
      help: 'Rounds of smoothing. However many there are, no vertex moves more than half a voxel.',
      type: 'integer',
      placeholder: 'N',
      max: 500,
      default: SMOOTHING_ROUNDS,
      appliesWhen: ({ level }) => level === undefined,
    },
    RESOLUTION,
  ],
  output: { kind: 'mesh', suffix: 'surface' },
  isCpuOnly: true,
  figures: { volume: 'volume', labelVolumes: 'volume' },
  example: 'meshwright surface skull.nrrd -o skull.stl',
  load: () => import('./surface.ts'),
});
