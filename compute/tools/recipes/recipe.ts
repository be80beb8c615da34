import type { Units, UpAxis } from '../../geometry/frame.ts';
import type { ParameterValues } from '../../geometry/layer.ts';

export const RECIPE_FORMAT = 'meshwright-recipe';
export const RECIPE_VERSION = 1;
/** Stands for each file that the recipe is run on. */
export const RECIPE_INPUT = 'input';

/** `RECIPE_INPUT`, an earlier step's id, that and a further result's suffix as "id:suffix", or a file of its own. */
export type Source = string | { file: string };

export interface RecipeStep {
  id: string;
  tool: string;
  inputs: Record<string, Source>;
  parameters: ParameterValues;
  /** Whether its report is written beside the result. */
  report?: boolean;
}

export interface Recipe {
  format: typeof RECIPE_FORMAT;
  version: number;
  /** What the files' coordinates mean, in place of what their format suggests. */
  input?: { units?: Units; up?: UpAxis };
  steps: RecipeStep[];
  output: {
    /** The last step, if left out. */
    from?: string;
    /** The input's own if that can hold the result, and otherwise the usual one for its kind. */
    extension?: string;
    /** Follows the input's name in the output's. */
    suffix?: string;
    /** As `WriteOptions` has it. */
    colorBits?: 8 | 16;
  };
}

/** What became of one file when a recipe was run on many. */
export interface BatchOutcome {
  file: string;
  status: 'done' | 'skipped' | 'failed';
  output?: string;
  error?: string;
  warnings: string[];
}
