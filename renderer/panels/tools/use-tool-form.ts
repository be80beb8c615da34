import { kindsInWords, type Layer, type ParameterValues } from '../../../compute/geometry/layer.ts';
import type { LayerRecord } from '../../../compute/geometry/layer-record.ts';
import type { Parameter, ToolDeclaration } from '../../../compute/tools/declaration.ts';
import { selectedLayers, useDocument } from '../../document/document.ts';
import { recordsOf } from '../../document/history.ts';
import type { ToolExtras } from '../feature.ts';
import { candidatesFor, inputLayers, inputsFromGroup, inputsOfStep, keyedInputs } from './default-inputs.ts';
import { type Entry, entryOf, readEntry, startingEntry } from './entries.ts';
import { changeForm, useTools } from './tool-state.ts';
import { useMeasures } from './use-measures.ts';

export interface ToolFormState {
  /** The step that the user has asked to change. The inputs are then that step's, less any that are deleted. */
  edited: LayerRecord | undefined;
  /** The first layer of each input, in the declaration's order. */
  firsts: (Layer | undefined)[];
  furtherIds: Record<string, string[]>;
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
export function useToolForm(
  tool: ToolDeclaration,
  { goesBackFrom, defaultInputs }: Partial<ToolExtras> = {},
): ToolFormState {
  const state = useDocument();
  const { layers, selectedId } = state;
  const {
    entries,
    alternative = tool.alternatives?.names[0],
    picked,
    furtherIds: pickedFurther,
  } = useTools().forms[tool.name] ?? {};
  const group = inputsFromGroup(tool, selectedLayers(state));
  const pickedIds = picked && picked.selectedId === selectedId ? picked.ids : group.ids;
  const furtherIds = pickedFurther ?? group.furtherIds;
  const { editedId } = useTools();
  const edited = recordsOf(state).find(
    ({ id, made }) => id === editedId && made.type === 'tool' && made.tool === tool.name,
  );
  const kept = edited && inputsOfStep(edited, layers);
  const goesBack = (result: Layer): boolean =>
    result.made.type === 'tool' && (goesBackFrom?.(result, result.made.parameters, entries ?? {}) ?? false);
  const suited = Object.entries(defaultInputs?.(state) ?? {}).map(([name, layer]) => [name, layer?.id]);
  const firsts = kept
    ? tool.inputs.map(({ name }) => kept[name])
    : inputLayers(tool, state, { ...Object.fromEntries(suited), ...pickedIds }, goesBack);
  const measures = useMeasures(
    tool.parameters.some((parameter) => 'suggest' in parameter) ? firsts[0]?.data : undefined,
  );

  const all = tool.parameters
    .filter(({ name }) => !tool.alternatives?.names.includes(name) || name === alternative)
    .filter(({ forKind }) => !forKind || forKind === firsts[0]?.data.kind)
    .map((parameter) => {
      const entry = entries?.[parameter.name] ?? startingEntry(parameter, firsts[0], measures);
      return { parameter, entry, ...readEntry(tool, parameter, entry) };
    });
  const valuesOf = (some: typeof all): ParameterValues =>
    Object.fromEntries(some.flatMap(({ parameter, value }) => (value === undefined ? [] : [[parameter.name, value]])));
  const fields = all.filter(({ parameter }) => parameter.appliesWhen?.(valuesOf(all)) ?? true);
  return {
    edited,
    firsts,
    furtherIds,
    inputs: kept ?? keyedInputs(tool, firsts, layers, furtherIds),
    alternative,
    fields,
    values: valuesOf(fields),
    obstacle:
      (edited ? undefined : missingInput(tool, firsts, layers)) ?? fields.find(({ problem }) => problem)?.problem,
    pickInput: (name, id) => pickInputs(tool, { ...pickedIds, [name]: id }),
    setEntries: (typed) => addEntries(tool.name, typed),
  };
}

/** Gives a tool's inputs the layers with these ids, until the selection changes. */
export function pickInputs(tool: ToolDeclaration, ids: Record<string, string>): void {
  changeForm(tool.name, { picked: { selectedId: useDocument.getState().selectedId, ids } });
}

function addEntries(tool: string, typed: Record<string, Entry>): void {
  changeForm(tool, { entries: { ...useTools.getState().forms[tool]?.entries, ...typed } });
}

/** The entry of one of a tool's own controls, such as a brush's size. It is no parameter, but lasts as the form's do. */
export function useControlEntry<Held extends Entry>(
  tool: string,
  name: string,
  start: Held,
): [Held, (entry: Held) => void] {
  const entry = useTools(({ forms }) => forms[tool]?.entries?.[name] as Held | undefined);
  return [entry ?? start, (typed) => addEntries(tool, { [name]: typed })];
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
