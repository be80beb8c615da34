// Infers, from a tool's declaration, the types that its function receives and must return.
import type { DataOfKind, LayerData, LayerKind } from '../geometry/layer.ts';
import type { Vec3 } from '../geometry/vector.ts';
import type { Parameter, ToolContext, ToolDeclaration, ToolInput, ToolOutput } from './declaration.ts';

type InputValue<Input extends ToolInput> = Input extends { isRepeated: true }
  ? DataOfKind<Input['kinds'][number]>[]
  : DataOfKind<Input['kinds'][number]> | (Input extends { isOptional: true } ? undefined : never);

type ValueOf<Declared extends Parameter> = Declared extends { type: 'switch' }
  ? boolean
  : Declared extends { choices: infer Choices }
    ? keyof Choices
    : Declared extends { type: 'numbers' }
      ? Declared extends { counts: [3] }
        ? Vec3
        : number[]
      : Declared['type'] extends 'integer' | 'number' | 'length' | 'fraction'
        ? number
        : string;

type AlwaysGiven = { type: 'switch' } | { default: unknown } | { isRequired: true };

/** The values of some parameters. One is optional if it has no default, or is among the `Alternatives`. */
export type ValuesOf<Declared extends Parameter, Alternatives = never> = {
  [One in Exclude<Extract<Declared, AlwaysGiven>, { name: Alternatives }> as One['name']]: ValueOf<One>;
} & {
  [One in Exclude<Declared, AlwaysGiven> | Extract<Declared, { name: Alternatives }> as One['name']]?: ValueOf<One>;
};

type DataOfOutput<Output> = Output extends { kindFor: unknown }
  ? LayerData
  : Output extends { kind: infer Kind extends LayerKind }
    ? DataOfKind<Kind>
    : LayerData;

interface ToolTypes {
  inputs: object;
  parameters: object;
  data: LayerData;
}

/** `types` is never set: it only carries what was inferred. */
export type Tool<Types extends ToolTypes = ToolTypes> = ToolDeclaration & { types?: Types };

export type InputsOf<Declared extends Tool> = NonNullable<Declared['types']>['inputs'];
export type ParametersOf<Declared extends Tool> = NonNullable<Declared['types']>['parameters'];

/** The `run` of a tool's module. Its inputs and parameters have been checked against the declaration. */
export type ToolFunction<Declared extends Tool> = (
  context: ToolContext,
  inputs: InputsOf<Declared>,
  parameters: ParametersOf<Declared>,
) => Promise<ToolOutput<NonNullable<Declared['types']>['data']>>;

export function defineTool<
  const Inputs extends ToolInput[],
  const Parameters extends Parameter[],
  const Output extends ToolDeclaration['output'],
  const Alternatives extends string = never,
>(
  declaration: Omit<ToolDeclaration, 'inputs' | 'parameters' | 'output' | 'alternatives'> & {
    inputs: Inputs;
    parameters: Parameters;
    output?: Output;
    alternatives?: { label: string; names: Alternatives[]; isOptional?: boolean };
  },
): Tool<{
  inputs: { [Input in Inputs[number] as Input['name']]: InputValue<Input> };
  parameters: ValuesOf<Parameters[number], Alternatives>;
  data: DataOfOutput<Output>;
}> {
  return declaration;
}

/** For a parameter that several tools share. */
export function defineParameter<const Declared extends Parameter>(parameter: Declared): Declared {
  return parameter;
}

/** For an input that several tools share. */
export function defineInput<const Declared extends ToolInput>(input: Declared): Declared {
  return input;
}
