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
  kind: LayerKind;
}

export interface NumberParameter extends Described {
  /** A length is in the model's units, and must be above zero. */
  type: 'integer' | 'length';
  /** Stands for the value in the command line's help. */
  placeholder: string;
  min?: number;
  max?: number;
  default?: number;
  /** A starting value for the panel, for a parameter with no default. */
  suggest?: (input: LayerData) => number;
}

export interface SwitchParameter extends Described {
  /** Off unless given. */
  type: 'switch';
}

export type Parameter = NumberParameter | SwitchParameter;

/** Everything that the panel, the command line and the history need to know about a tool. */
export interface ToolDeclaration {
  name: string;
  title: string;
  summary: string;
  /** The first is the command's argument; each of the others is a flag. */
  inputs: ToolInput[];
  parameters: Parameter[];
  /** Parameters of which just one applies. The first is used when none is given. */
  alternatives?: { label: string; names: string[] };
  output: {
    kind: LayerKind;
    /** Follows the input's name in the new layer's name. */
    suffix: string;
    /** The attribute that shows the result best. */
    colorBy?: string;
  };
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
}

/** Called with inputs and parameters that have been checked against the declaration. */
export type ToolFunction = (
  context: ToolContext,
  inputs: Record<string, LayerData>,
  parameters: ParameterValues,
) => Promise<ToolOutput>;
