import type { ComputeContext, Computed, SideFile } from '../algorithms/context.ts';
import type { FileTask, TaskRunner } from '../formats/io/file-task.ts';
import type { Extent } from '../geometry/extent.ts';
import type { Frame } from '../geometry/frame.ts';
import type { LayerData, LayerKind, ParameterValues } from '../geometry/layer.ts';
import type { Figures } from '../geometry/report.ts';
import type { Gpu } from '../gpu/device.ts';
import type { Kernel } from '../gpu/kernel.ts';

/** What a suggested value may go by: the first input's extent, and a cloud's point spacing. */
export type Measures = Extent & { spacing?: number };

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
  isOptional?: boolean;
  /** It takes any number of layers, which the tool gets as an array. */
  isRepeated?: boolean;
  /** A grid is taken as a shape: a scalar volume is refused, and a sheared grid is resampled to square axes. */
  solid?: {
    /** Whether these parameters only take voxels away, which masks a scan and leaves the rest of its grey values. */
    masksScan?: (parameters: ParameterValues) => boolean;
    /** Whether these parameters read a scalar volume's values, so that it is taken as it is. */
    readsScalars?: (parameters: ParameterValues) => boolean;
    takesShear?: boolean;
  };
  /** The other inputs and the result take its frame, and not the first input's. */
  givesFrame?: boolean;
  /** The editor leaves it in view beside the result, which takes the place of the other inputs. */
  staysVisible?: boolean;
}

interface Setting extends Described {
  /** `more` folds it away in the panel. `none` leaves it to the tool's own controls there, such as a brush. */
  panel?: 'more' | 'none';
  /** One with no default may otherwise be left out. */
  isRequired?: boolean;
  /** The panel shows it only for a first input of this kind. */
  forKind?: LayerKind;
  /** The panel shows it only while this holds of the other values. */
  appliesWhen?: (values: ParameterValues) => boolean;
}

export interface NumberParameter extends Setting {
  /** A length is in the model's units and above zero; a fraction is above zero and at most one. */
  type: 'integer' | 'number' | 'length' | 'fraction';
  /** Stands for the value in the command line's help. */
  placeholder: string;
  /** Zero if it is left out; `-Infinity` allows any number. */
  min?: number;
  max?: number;
  default?: number;
  /** Whether it is typed in the unit of the layer's heights, where they have one of their own. */
  isHeight?: boolean;
  /** A starting value for the panel, where there is no default. */
  suggest?: (input: LayerData, measures: Measures) => number;
}

export interface SwitchParameter extends Setting {
  type: 'switch';
  /** A switch that is on by default has a `--no-` flag. */
  default?: boolean;
  suggest?: (input: LayerData) => boolean;
}

export interface ChoiceParameter extends Setting {
  type: 'choice';
  /** Each value with its label. */
  choices: Record<string, string>;
  default: string;
}

/** Typed with commas between them, as in `--at 1,2,3`. */
export interface NumbersParameter extends Setting {
  type: 'numbers';
  placeholder: string;
  /** The counts that it takes; any above zero if this is left out. */
  counts?: number[];
  default?: number[];
  suggest?: (input: LayerData, measures: Measures) => number[];
}

export interface TextParameter extends Setting {
  /**
   * An `attribute` names a column of the first input. A `file` or `folder` is read through `context.runTask`, and
   * an `output-folder` receives the output's `files`. A `system` is a coordinate system, or a file that holds one.
   */
  type: 'text' | 'attribute' | 'system' | 'file' | 'folder' | 'output-folder';
  placeholder: string;
  default?: string;
  suggest?: (input: LayerData) => string | undefined;
}

export type Parameter = NumberParameter | NumbersParameter | SwitchParameter | ChoiceParameter | TextParameter;

/** Everything that the panel, the command line and the history need to know about a tool. */
export interface ToolDeclaration {
  name: string;
  title: string;
  summary: string;
  inputs: ToolInput[];
  parameters: Parameter[];
  /** Parameters of which just one applies. The first is used when none is given, unless all may be left out. */
  alternatives?: { label: string; names: string[]; isOptional?: boolean };
  /** Absent for a tool that only answers a question, in its report. It returns its first input as its data. */
  output?: {
    /** Absent where the result is the first input with something added. The command's `-o` is then optional. */
    kind?: LayerKind;
    /** The kind that these parameters give instead, if any. */
    kindFor?: (parameters: ParameterValues) => LayerKind | undefined;
    /** Follows the input's name in the new layer's name. */
    suffix: string;
    /** The one that these parameters give instead. */
    suffixFor?: (parameters: ParameterValues) => string;
    /** The attribute that shows the result best. */
    colorBy?: string;
    /** How the editor first draws the result. */
    style?: ParameterValues;
    /** Whether the inputs stay in view, because the result does not lie where they do. */
    keepsInputsVisible?: boolean;
    /** Whether it is a hand edit, of which many follow one another. The panel offers no second try on the same input. */
    isEdit?: boolean;
  };
  /** What each number in its report measures, so that it is shown with its unit. Counts need no entry. */
  figures?: Figures;
  /** Every task that it runs. */
  tasks?: FileTask[];
  /** For a tool that only another's panel runs. It is still a command. */
  isUnlisted?: boolean;
  /** Its measured peak memory for each triangle of its meshes, where that is well above the usual. */
  bytesPerTriangle?: number;
  /** For a tool that is all bookkeeping, and has no kernels. */
  isCpuOnly?: boolean;
  /** Whether the CPU path is done with this first input about as soon as a device has started. `auto` then takes it. */
  isQuickOnCpu?: (first: LayerData, parameters: ParameterValues) => boolean;
  /** Its CPU path is quicker than its kernels on any software adapter, so `auto` takes only hardware. */
  isSlowOnSoftware?: boolean;
  /** For a tool that measures nothing, and so can work on longitudes and latitudes. */
  acceptsDegrees?: boolean;
  /**
   * For a mesh whose pieces lie too far apart for float32. An `exact` tool reads its float64 coordinates. A `gathered`
   * one treats each piece alone, so the runner moves them together for it and back. Any other refuses to spoil one.
   */
  farPieces?: 'exact' | 'gathered';
  example: string;
  /** The module that exports the tool's `run`. It loads on first use, so the editor and `--help` never carry it. */
  load: () => Promise<object>;
  /** Those that a usual run needs, which are compiled while the command line reads its inputs or the panel is open. */
  kernels?: (gpu: Gpu, parameters: ParameterValues) => Promise<Kernel[]>;
}

export interface ToolContext extends ComputeContext {
  runTask: TaskRunner;
}

export interface SideFiles {
  folder: string;
  files: SideFile[];
}

export interface ToolOutput<Data extends LayerData = LayerData> extends Computed<Data> {
  /** In place of the inputs', where the result has left it. */
  frame?: Frame;
  /** Whether the `extras` are the parts of `data`. The editor then shows them in its place. */
  isSplit?: boolean;
  /** For the tool's `output-folder`. */
  files?: SideFile[];
  /** In place of the declaration's, where the attribute's name depends on the run. */
  colorBy?: string;
}

/** Any tool's function, as the runner sees it: each layer of a repeated input has a key of its own. */
export type ToolCall = (
  context: ToolContext,
  inputs: Record<string, LayerData>,
  parameters: ParameterValues,
) => Promise<ToolOutput>;
