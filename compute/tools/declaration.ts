import type { Job } from '../core/job.ts';
import type { StageClock } from '../core/stage-clock.ts';
import type { Facts, LayerData, LayerKind, ParameterValues } from '../geometry/layer.ts';
import type { GpuSession } from '../gpu/session.ts';

interface Described {
  /** camelCase; the command line's flag is its kebab-case form. */
  name: string;
  label: string;
  help: string;
}

export interface ToolInput extends Described {
  kinds: LayerKind[];
  /** Whether the command takes it as an argument, as it always does the first, and not as a flag. */
  isArgument?: boolean;
}

export interface NumberParameter extends Described {
  /** A length is in the model's units and above zero; a share is above zero and at most one. */
  type: 'integer' | 'number' | 'length' | 'share';
  /** Stands for the value in the command line's help. */
  placeholder: string;
  min?: number;
  max?: number;
  /** With no default, a parameter may be left out, unless it is the chosen one of the alternatives. */
  default?: number;
  /** A starting value for the panel, for an alternative with no default. */
  suggest?: (input: LayerData) => number;
}

export interface SwitchParameter extends Described {
  type: 'switch';
  /** A switch that is on by default has a `--no-` flag. */
  default?: boolean;
}

export interface ChoiceParameter extends Described {
  type: 'choice';
  /** Each value with its label. */
  choices: Record<string, string>;
  default: string;
}

export type Parameter = NumberParameter | SwitchParameter | ChoiceParameter;

/** Everything that the panel, the command line and the history need to know about a tool. */
export interface ToolDeclaration {
  name: string;
  title: string;
  summary: string;
  inputs: ToolInput[];
  parameters: Parameter[];
  /** Parameters of which just one applies. The first is used when none is given. */
  alternatives?: { label: string; names: string[] };
  output: {
    /** Absent where the result is the first input with something added. The command's `-o` is then optional. */
    kind?: LayerKind;
    /** Follows the input's name in the new layer's name. */
    suffix: string;
    /** The attribute that shows the result best. */
    colorBy?: string;
  };
  /** For a tool that is all bookkeeping, and has no kernels. */
  isCpuOnly?: boolean;
  example: string;
  /** The computing code loads on first use, so the editor and `--help` never carry it. */
  load: () => Promise<ToolFunction>;
}

export interface ToolContext {
  job: Job;
  clock: StageClock;
  /** Undefined on the CPU path. */
  gpu: GpuSession | undefined;
}

export interface ToolOutput {
  data: LayerData;
  /** Results beyond those that describe `data`. */
  facts: Facts;
  /** Further results, such as coarser levels of detail. Each suffix goes into a layer's or a file's name. */
  extras?: { suffix: string; data: LayerData }[];
}

/** Called with inputs and parameters that have been checked against the declaration. */
export type ToolFunction = (
  context: ToolContext,
  inputs: Record<string, LayerData>,
  parameters: ParameterValues,
) => Promise<ToolOutput>;
