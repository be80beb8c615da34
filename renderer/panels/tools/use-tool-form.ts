import { kindsInWords, type Layer, type ParameterValues } from '../../../compute/geometry/layer.ts';
import type { Parameter, ToolDeclaration } from '../../../compute/tools/declaration.ts';
import { useDocument } from '../../document/document.ts';
import { candidatesFor, inputLayers, keyedInputs } from './default-inputs.ts';
import { type Entry, entryOf, readEntry, startingEntry } from './entries.ts';
import { changeForm, useTools } from './tool-state.ts';
import { useMeasures } from './use-measures.ts';

export interface ToolFormState {
  /** The first layer of each input, in the declaration's order. */
  firsts: (Layer | undefined)[];
  inputs: Record<string, Layer>;
  alternative: string | undefined;
  /** The parameters that apply now. */
  fields: { parameter: Parameter; entry: Entry }[];
  values: ParameterValues;
  /** Why the tool cannot be run. */
  obstacle: string | undefined;
  pickInput(name: string, id: string): void;
  setEntries(entries: Record<string, Entry>): void;
}

/** What a tool's form holds: the user's entries, and defaults from the document for the rest. */
export function useToolForm(tool: ToolDeclaration): ToolFormState {
  const state = useDocument();
  const { layers, selectedId } = state;
  const {
    entries,
    alternative = tool.alternatives?.names[0],
    picked,
    furtherIds = {},
  } = useTools().forms[tool.name] ?? {};
  const pickedIds = picked && picked.selectedId === selectedId ? picked.ids : {};
  const firsts = inputLayers(tool, state, pickedIds, useTools().editedId);
  const measures = useMeasures(
    tool.parameters.some((parameter) => 'suggest' in parameter) ? firsts[0]?.data : undefined,
  );

  const all = tool.parameters
    .filter(({ name }) => !tool.alternatives?.names.includes(name) || name === alternative)
    .map((parameter) => {
      const entry = entries?.[parameter.name] ?? startingEntry(parameter, firsts[0], measures);
      return { parameter, entry, ...readEntry(tool, parameter, entry) };
    });
  const valuesOf = (some: typeof all): ParameterValues =>
    Object.fromEntries(some.flatMap(({ parameter, value }) => (value === undefined ? [] : [[parameter.name, value]])));
  const fields = all.filter(({ parameter }) => parameter.appliesWhen?.(valuesOf(all)) ?? true);
  return {
    firsts,
    inputs: keyedInputs(tool, firsts, layers, furtherIds),
    alternative,
    fields,
    values: valuesOf(fields),
    obstacle: missingInput(tool, firsts, layers) ?? fields.find(({ problem }) => problem)?.problem,
    pickInput: (name, id) => changeForm(tool.name, { picked: { selectedId, ids: { ...pickedIds, [name]: id } } }),
    setEntries: (typed) => addEntries(tool.name, typed),
  };
}

function addEntries(tool: string, typed: Record<string, Entry>): void {
  changeForm(tool, { entries: { ...useTools.getState().forms[tool]?.entries, ...typed } });
}

/** Fills in a tool's form, as a control in the viewport does. */
export function setFormValues(tool: ToolDeclaration, values: ParameterValues): void {
  addEntries(tool.name, Object.fromEntries(Object.entries(values).map(([name, value]) => [name, entryOf(value)])));
  const alternative = tool.alternatives?.names.find((name) => name in values);
  if (alternative) changeForm(tool.name, { alternative });
}

function missingInput(tool: ToolDeclaration, firsts: (Layer | undefined)[], layers: Layer[]): string | undefined {
  const missing = tool.inputs.find(({ isOptional }, index) => !isOptional && !firsts[index]);
  if (!missing) return undefined;
  const kinds = kindsInWords(missing.kinds);
  return `Open ${candidatesFor(missing, layers).length > 0 ? kinds.replace(/^a /, 'another ') : kinds} first.`;
}
