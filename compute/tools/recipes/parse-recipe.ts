import * as z from 'zod';
import { describeError, InputError } from '../../core/errors.ts';
import { quoted } from '../../core/wording.ts';
import { PLAIN_WORDING } from '../../formats/schema-wording.ts';
import { UNITS, UP_AXES } from '../../geometry/frame.ts';
import { resolveParameters } from '../parameters.ts';
import { toolNamed } from '../registry.ts';
import { RECIPE_FORMAT, RECIPE_INPUT, RECIPE_VERSION, type Recipe, type RecipeStep, type Source } from './recipe.ts';

const MAX_STEPS = 1000;
/** These go into file names, so they must not be able to lead out of the output folder. */
const namePart = z
  .string()
  .regex(/^[\p{L}\p{N}_ +-]*(\.[\p{L}\p{N}]+)*$/u, 'only letters, digits, spaces and _ + - . may be used');

const schema = z.strictObject({
  format: z.literal(RECIPE_FORMAT).optional(),
  version: z.int().min(1).optional(),
  input: z.strictObject({ units: z.enum(UNITS).optional(), up: z.enum(UP_AXES).optional() }).optional(),
  steps: z
    .array(
      z.strictObject({
        id: namePart.min(1).optional(),
        tool: z.string(),
        inputs: z.record(z.string(), z.union([z.string(), z.strictObject({ file: z.string() })])).optional(),
        parameters: z
          .record(z.string(), z.union([z.number(), z.boolean(), z.string(), z.array(z.number())]))
          .optional(),
        report: z.boolean().optional(),
      }),
    )
    .max(MAX_STEPS),
  output: z
    .strictObject({
      from: z.string().optional(),
      extension: namePart.optional(),
      suffix: namePart.optional(),
      colorBits: z.literal([8, 16]).optional(),
    })
    .optional(),
});

/** Checks all that can be checked without a file, and fills in what a hand-written recipe may leave out. */
export function parseRecipe(text: string): Recipe {
  const json = parseJson(text);
  const version = z.object({ version: z.number() }).safeParse(json).data?.version ?? RECIPE_VERSION;
  if (version > RECIPE_VERSION)
    throw new InputError(
      `a newer Meshwright wrote this recipe (version ${version}); this one reads up to ${RECIPE_VERSION}`,
    );
  const { data, error } = schema.safeParse(json, PLAIN_WORDING);
  if (!data)
    throw new InputError(
      `not a valid recipe${error.issues[0].path.length > 0 ? ` at ${error.issues[0].path.join('.')}` : ''}: ${error.issues[0].message}`,
    );

  const steps: RecipeStep[] = [];
  for (const [index, { tool, id = `${tool}-${index + 1}`, inputs, parameters = {}, report }] of data.steps.entries()) {
    try {
      steps.push({ ...checkedStep({ id, tool, inputs: inputs ?? {}, parameters }, steps), ...(report && { report }) });
    } catch (cause) {
      throw new InputError(`step ${index + 1}: ${describeError(cause)}`);
    }
  }
  const { from = steps.at(-1)?.id ?? RECIPE_INPUT, extension, suffix, colorBits } = data.output ?? {};
  checkSource(from, steps);
  return {
    format: RECIPE_FORMAT,
    version,
    input: data.input,
    steps,
    output: { from, extension: extension?.replace(/^\./, ''), suffix, colorBits },
  };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`a recipe is JSON, and this is not: ${describeError(error)}`);
  }
}

function checkedStep({ id, tool: name, inputs: given, parameters }: RecipeStep, earlier: RecipeStep[]): RecipeStep {
  const tool = toolNamed(name);
  if (id === RECIPE_INPUT || earlier.some((step) => step.id === id))
    throw new InputError(`the id ${quoted(id)} is taken`);
  const inputs = { [tool.inputs[0].name]: earlier.at(-1)?.id ?? RECIPE_INPUT, ...given };
  for (const [key, source] of Object.entries(inputs)) {
    if (!tool.inputs.some((input) => input.name === (input.isRepeated ? key.replace(/#\d+$/, '') : key)))
      throw new InputError(`${name} has no input named ${quoted(key)}`);
    checkSource(source, earlier);
  }
  const missing = tool.inputs.find((input) => !input.isOptional && !(input.name in inputs));
  if (missing) throw new InputError(`${name} needs the input ${missing.name}`);
  return { id, tool: name, inputs, parameters: resolveParameters(tool, parameters) };
}

function checkSource(source: Source, earlier: RecipeStep[]): void {
  if (typeof source !== 'string' || source === RECIPE_INPUT) return;
  if (!earlier.some(({ id }) => id === source.split(':')[0]))
    throw new InputError(`no earlier step has the id ${quoted(source)}`);
}
