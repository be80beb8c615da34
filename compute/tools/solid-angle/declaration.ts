import { centreOf } from '../../geometry/bounds.ts';
import type { Extent } from '../../geometry/extent.ts';
import type { LayerData } from '../../geometry/layer.ts';
import { add, type Vec3 } from '../../geometry/vector.ts';
import type { Parameter, ToolDeclaration, ToolInput } from '../declaration.ts';
import { STERADIANS } from './steradians-attribute.ts';

export const OBJECT: ToolInput = {
  name: 'mesh',
  kinds: ['mesh'],
  label: 'Object',
  help: 'The mesh to look at. It may be open, in several parts, non-manifold or badly oriented.',
};

export const MEASURE: Parameter = {
  name: 'measure',
  label: 'Measure',
  help: 'The outer contour counts holes, such as the one in a ring, as covered. It is measured on the CPU.',
  type: 'choice',
  choices: { covered: 'Covered directions', outer: 'Inside the outer contour' },
  default: 'covered',
  panel: 'more',
};

/** A place from which all of a mesh is in view. */
function placeBeside(_: LayerData, { bounds, diagonal }: Extent): Vec3 {
  return add(centreOf(bounds), [0.7 * diagonal, 0, 0]);
}

export const solidAngle: ToolDeclaration = {
  name: 'solid-angle',
  title: 'Solid angle',
  summary: 'Measures how much of the view from a point a mesh fills.',
  inputs: [OBJECT],
  parameters: [
    {
      name: 'at',
      label: 'Point',
      help: "Where the eye is, in the mesh's coordinates.",
      type: 'numbers',
      placeholder: 'X,Y,Z',
      counts: [3],
      isRequired: true,
      suggest: placeBeside,
    },
    MEASURE,
    {
      name: 'outline',
      label: 'Outline',
      help: 'Also lists the arcs of the outline, each as two unit directions.',
      type: 'switch',
      panel: 'none',
    },
  ],
  isUnlisted: true,
  example: 'meshwright solid-angle statue.ply --at 0,1.5,4',
  load: async () => (await import('./solid-angle.ts')).measureSolidAngle,
};

export const solidAngleSlice: ToolDeclaration = {
  name: 'solid-angle-slice',
  title: 'Angle slice',
  summary: 'Colours a plane by the solid angle that a mesh fills from each place on it.',
  inputs: [OBJECT],
  parameters: [
    {
      name: 'axis',
      label: 'Across',
      help: 'The axis at right angles to the plane.',
      type: 'choice',
      choices: { up: 'The up axis', x: 'X', y: 'Y', z: 'Z' },
      default: 'up',
    },
    {
      name: 'position',
      label: 'Position',
      help: "The plane's coordinate on that axis. Without it, the plane passes through the object's centre.",
      type: 'number',
      placeholder: 'P',
      min: -Infinity,
    },
    {
      name: 'width',
      label: 'Width',
      help: "In the mesh's units. Without it, twice the object's diameter.",
      type: 'length',
      placeholder: 'W',
    },
    {
      name: 'resolution',
      label: 'Resolution',
      help: 'Samples along each side.',
      type: 'integer',
      placeholder: 'N',
      min: 2,
      max: 2048,
      default: 96,
    },
    MEASURE,
  ],
  output: { kind: 'mesh', suffix: 'slice', colorBy: STERADIANS, look: { opacity: 0.8 }, keepsInputsVisible: true },
  example: 'meshwright solid-angle-slice statue.ply -o slice.ply --axis y --position 1.6',
  load: async () => (await import('./slice.ts')).sliceSolidAngle,
};
