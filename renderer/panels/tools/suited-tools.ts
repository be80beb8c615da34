import type { Layer, LayerKind } from '../../../compute/geometry/layer.ts';
import { scalarsOf } from '../../../compute/geometry/voxel-scalars.ts';
import type { ToolDeclaration } from '../../../compute/tools/declaration.ts';
import { TOOL_GROUPS, toolNamed } from '../../../compute/tools/registry.ts';

const MAX_NEXT_TOOLS = 3;

/** What people usually do with a file of each kind, and with a result that `AFTER_TOOL` says nothing of. */
const AFTER_KIND: Record<LayerKind, string[]> = {
  mesh: ['health', 'repair', 'decimate'],
  cloud: ['denoise', 'ground', 'reconstruct'],
  voxels: ['surface', 'skeleton', 'threshold'],
  cameras: ['coverage', 'colorize'],
  curves: [],
  raster: ['contours', 'volume', 'section'],
};

const AFTER_TOOL: Record<string, string[]> = {
  health: ['repair', 'clean'],
  repair: ['hollow', 'decimate', 'smooth'],
  clean: ['repair', 'decimate'],
  decimate: ['bake', 'compare'],
  reconstruct: ['repair', 'smooth', 'decimate'],
  register: ['merge', 'compare'],
  merge: ['reconstruct', 'denoise', 'repair'],
  denoise: ['ground', 'reconstruct', 'subsample'],
  ground: ['raster', 'contours', 'volume'],
  colorize: ['raster', 'reconstruct'],
  occlusion: ['colorize', 'filter'],
  voxelize: ['surface', 'hollow', 'thickness'],
  threshold: ['islands', 'morph', 'surface'],
  grow: ['surface', 'centre-line', 'morph'],
  surface: ['smooth', 'decimate', 'hollow'],
  skeleton: ['centre-line'],
  'centre-line': ['straighten'],
  isoptic: ['camera-path'],
  'camera-path': ['coverage'],
  volume: [],
  coverage: [],
  compare: ['section'],
};

/** Whether a tool can start from a layer. */
export function suits({ inputs }: ToolDeclaration, { data }: Layer): boolean {
  const isScalar = data.kind === 'voxels' && scalarsOf(data) !== undefined;
  return inputs.some(
    ({ kinds, solid, isOptional }) =>
      !isOptional && kinds.includes(data.kind) && !(isScalar && solid && !solid.readsScalars && !solid.masksScan),
  );
}

/** The picker's shelves. Those where most tools suit the layer come first, and so do those tools on each shelf. */
export function shelvesFor(layer: Layer | undefined): { title: string; tools: ToolDeclaration[]; suited: number }[] {
  const shelves = TOOL_GROUPS.map(({ title, tools: all }) => {
    const listed = all.filter(({ isUnlisted }) => !isUnlisted);
    const suited = listed.filter((tool) => !layer || suits(tool, layer));
    return { title, tools: [...new Set([...suited, ...listed])], suited: suited.length };
  });
  const rank = ({ tools, suited }: (typeof shelves)[number]): number =>
    Number(suited > 0) + Number(2 * suited > tools.length);
  return shelves.sort((a, b) => rank(b) - rank(a));
}

/** The tools that are likely to follow a result. */
export function toolsAfter(layer: Layer): ToolDeclaration[] {
  const own = layer.made.type === 'tool' ? layer.made.tool : '';
  const likely = (AFTER_TOOL[own] ?? AFTER_KIND[layer.data.kind]).filter((name) => name !== own).map(toolNamed);
  // These start from what the result was made from.
  const goesBack = ['isoptic', 'centre-line'].includes(own);
  return likely.filter((tool) => goesBack || suits(tool, layer)).slice(0, MAX_NEXT_TOOLS);
}
