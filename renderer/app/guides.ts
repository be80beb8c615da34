import type { Layer, ParameterValues } from '../../compute/geometry/layer.ts';
import type { CommandId } from '../../electron/contract/commands.ts';
import { PILE_OUTLINE } from '../../resources/samples/quarry-plan.ts';

export interface GuideStep {
  tool: string;
  /** Why the step is taken. */
  text: string;
  /** Its inputs in order: a tool's name stands for its latest result, and a number for that layer of the sample. */
  on: (string | number)[];
  values?: ParameterValues;
}

export interface Guide {
  steps: GuideStep[];
  /** What writes the deliverable, from the last step's result unless `of` finds another layer. */
  ending: { command: CommandId; text: string; of?: (layer: Layer) => boolean };
}

/** By the id of the sample that each leads through. */
export const GUIDES: Record<string, Guide | undefined> = {
  quarry: {
    steps: [
      { tool: 'denoise', on: [0], text: 'Stray points float above and below the yard. Take them out.' },
      { tool: 'ground', on: ['denoise'], text: 'Tell the bare earth from the trees and the shed.' },
      {
        tool: 'raster',
        on: ['ground'],
        values: { of: 'terrain' },
        text: 'Make a terrain model, with the gaps under them filled.',
      },
      { tool: 'contours', on: ['raster'], text: 'Trace its contour lines.' },
      {
        tool: 'volume',
        on: ['denoise'],
        values: { corners: PILE_OUTLINE },
        text: 'Measure the pile inside this outline, or clear it and click your own.',
      },
    ],
    ending: { command: 'exportReport', text: 'Save the volume and its pictures as a page for your client.' },
  },
  scans: {
    steps: [
      { tool: 'register', on: [1, 0], text: 'The toy was turned between the scans. Fit the left side to the right.' },
      { tool: 'merge', on: [0, 'register'], text: 'Make one cloud of the two.' },
      { tool: 'reconstruct', on: ['merge'], text: 'Lay a closed surface through the points.' },
      {
        tool: 'decimate',
        on: ['reconstruct'],
        values: { triangles: 20_000 },
        text: 'A printer needs far fewer triangles.',
      },
      {
        tool: 'health',
        on: ['decimate'],
        text: 'Check that it is closed and nowhere crosses itself. Repair mends one that is not.',
      },
    ],
    ending: { command: 'exportLayer', text: 'Save it as STL or 3MF for the printer.' },
  },
  angiogram: {
    steps: [
      {
        tool: 'grow',
        on: [0],
        values: { at: [0, 0, 25] },
        text: 'Pick out the arteries from this seed, or clear it and click in a bright one.',
      },
      { tool: 'surface', on: ['grow'], text: 'Make a model of them.' },
      {
        tool: 'centre-line',
        on: ['grow', 0],
        values: { from: [0, 1, 14], to: [-20, -1, 70] },
        text: 'Measure the narrowed branch between these two points.',
      },
    ],
    ending: { command: 'exportReport', text: 'Save the stenosis, its plots and its pictures as a page.' },
  },
  statue: {
    steps: [
      {
        tool: 'isoptic',
        on: [0],
        values: { share: 0.15, step: 0.8 },
        text: 'Find every place from which the statue fills 15% of the picture.',
      },
      {
        tool: 'camera-path',
        on: [0],
        values: { share: 0.15, views: 12 },
        text: 'Put a ring of cameras at such places.',
      },
      {
        tool: 'coverage',
        on: [0, 'camera-path'],
        values: { target: 0.98 },
        text: 'See what they miss, and add cameras until 98% is seen.',
      },
    ],
    ending: {
      command: 'exportLayer',
      of: ({ data }) => data.kind === 'cameras',
      text: 'Save the cameras for the shoot.',
    },
  },
};

/** The guide of the first sample among the layers that has one. */
export function guideOf(layers: Layer[]): Guide | undefined {
  return layers.flatMap(({ made }) => (made.type === 'sample' && GUIDES[made.sample]) || [])[0];
}

export function layerOfStep(layers: Layer[], source: string | number): Layer | undefined {
  return typeof source === 'number'
    ? layers.filter(({ made }) => made.type === 'sample' && GUIDES[made.sample])[source]
    : layers.findLast(({ made }) => made.type === 'tool' && made.tool === source && !made.extra);
}
