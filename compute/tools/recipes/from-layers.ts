import { InputError } from '../../core/errors.ts';
import type { LayerRecord } from '../../geometry/layer-record.ts';
import { RECIPE_FORMAT, RECIPE_INPUT, RECIPE_VERSION, type Recipe, type RecipeStep, type Source } from './recipe.ts';

/** The steps that led to a layer. The file at the start of its first inputs becomes the recipe's input. */
export function recipeOf(result: LayerRecord, layers: LayerRecord[]): Recipe {
  const steps: RecipeStep[] = [];
  const visiting = new Set<LayerRecord>();
  let root: LayerRecord | undefined;

  const sourceOf = (layer: LayerRecord): Source => {
    const { made } = layer;
    if (made.type !== 'tool') {
      root ??= layer;
      if (layer === root) return RECIPE_INPUT;
      if (made.type === 'file' && !made.tiles && made.series === undefined) return { file: made.path };
      throw new InputError(`${layer.name} is not from one file, so a recipe cannot name it; export it and open that`);
    }
    if (visiting.has(layer)) throw new InputError(`${layer.name} is recorded as made from itself`);
    visiting.add(layer);
    const inputs = Object.entries(made.inputs).map(([key, id]) => {
      const input = layers.find((other) => other.id === id);
      if (!input) throw new InputError(`a layer that ${layer.name} was made from is missing`);
      return [key, sourceOf(input)];
    });
    visiting.delete(layer);
    const step = { tool: made.tool, inputs: Object.fromEntries(inputs), parameters: made.parameters };
    const known = steps.find(({ id: _id, ...other }) => JSON.stringify(other) === JSON.stringify(step));
    const id = known?.id ?? `${made.tool}-${steps.length + 1}`;
    if (!known) steps.push({ id, ...step });
    return made.extra === undefined ? id : `${id}:${made.extra}`;
  };

  const from = sourceOf(result) as string;
  const { units, up, isUpGuessed } = root ?? result;
  return {
    format: RECIPE_FORMAT,
    version: RECIPE_VERSION,
    input: { ...(units !== 'unknown' && { units }), ...(!isUpGuessed && { up }) },
    steps,
    output: { from },
  };
}
