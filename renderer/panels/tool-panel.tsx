import type { IDockviewPanelProps } from 'dockview-react';
import { type ReactElement, type SyntheticEvent, useState } from 'react';
import { kindsInWords, type Layer } from '../../compute/geometry/layer.ts';
import type { Parameter, ToolDeclaration, ToolInput } from '../../compute/tools/declaration.ts';
import { toolNamed } from '../../compute/tools/registry.ts';
import { selectedLayer, useDocument } from '../document/document.ts';
import { startTool } from '../document/tool-actions.ts';
import { isActive, useJobs } from '../jobs/jobs.ts';
import { useComputeSettings } from '../jobs/settings.ts';
import { SelectField } from '../widgets/field.tsx';
import { JobProgress } from '../widgets/job-progress.tsx';
import { type Entry, ParameterField, problemWith, startingEntry, valueOfEntry } from './parameter-field.tsx';

const MEMORY_CHOICES = [256, 512, 1024, 2048, 4096].map((megabytes) => [String(megabytes), `${megabytes} MB`] as const);

/** A tool's form, made from its declaration. */
export function ToolPanel({ params }: IDockviewPanelProps<{ tool: string }>): ReactElement {
  const tool = toolNamed(params.tool);
  const { candidates, layers, choose } = useInputs(tool);
  const [entries, setEntries] = useState<Record<string, Entry>>({});
  const [alternative, setAlternative] = useState(tool.alternatives?.names[0] ?? '');
  const jobs = useJobs((state) => state.jobs).filter((job) => job.tool === tool.name && isActive(job));

  const alternatives = tool.parameters.filter(({ name }) => tool.alternatives?.names.includes(name));
  const parameters = tool.parameters.filter(
    (parameter) => !alternatives.includes(parameter) || parameter.name === alternative,
  );
  const entryOf = (parameter: Parameter): Entry => entries[parameter.name] ?? startingEntry(parameter, layers[0]);
  const missing = tool.inputs.find((_, index) => !layers[index]);
  const obstacle = missing
    ? `Open ${kindsInWords(missing.kinds)} first.`
    : parameters.map((parameter) => problemWith(parameter, entryOf(parameter))).find(Boolean);

  const run = (event: SyntheticEvent): void => {
    event.preventDefault();
    void startTool(
      tool,
      layers as Layer[],
      Object.fromEntries(parameters.map((parameter) => [parameter.name, valueOfEntry(entryOf(parameter))])),
    );
  };

  return (
    <form className="panel form" aria-label={tool.title} onSubmit={run}>
      <p className="muted">{tool.summary}</p>
      {tool.inputs.map((input, index) => (
        <SelectField
          key={input.name}
          label={input.label}
          help={input.help}
          value={layers[index]?.id ?? ''}
          options={candidates[index].map(({ id, name }) => [id, name] as const)}
          onChange={(id) => choose(input, id)}
        />
      ))}
      {tool.alternatives && (
        <SelectField
          label={tool.alternatives.label}
          value={alternative}
          options={alternatives.map(({ name, label }) => [name, label] as const)}
          onChange={setAlternative}
        />
      )}
      {parameters.map((parameter) => (
        <ParameterField
          key={parameter.name}
          parameter={parameter}
          entry={entryOf(parameter)}
          input={layers[0]}
          onChange={(entry) => setEntries({ ...entries, [parameter.name]: entry })}
        />
      ))}
      <ComputeFields />
      <button type="submit" className="primary" disabled={obstacle !== undefined}>
        {tool.title}
      </button>
      {obstacle && <p className="obstacle">{obstacle}</p>}
      {jobs.map((job) => (
        <JobProgress key={job.id} job={job} />
      ))}
    </form>
  );
}

function ComputeFields(): ReactElement {
  const { backend, memoryMb, adapter } = useComputeSettings();
  return (
    <>
      <h3>Compute</h3>
      <SelectField
        label="Back end"
        help="Automatic uses the GPU unless the CPU would be faster."
        value={backend}
        options={[['auto', 'Automatic'], ...(adapter === null ? [] : [['gpu', 'GPU'] as const]), ['cpu', 'CPU']]}
        onChange={(choice) => useComputeSettings.setState({ backend: choice })}
      />
      <SelectField
        label="Memory budget"
        help="Larger jobs are split to fit. The result is the same for every budget."
        value={String(memoryMb)}
        options={MEMORY_CHOICES}
        onChange={(choice) => useComputeSettings.setState({ memoryMb: Number(choice) })}
      />
    </>
  );
}

interface Inputs {
  candidates: Layer[][];
  layers: (Layer | undefined)[];
  choose: (input: ToolInput, id: string) => void;
}

/**
 * An input follows the selection until the user picks one. While one of the tool's own results is selected,
 * the inputs are those that made it, so that running again tries another setting and does not feed on the result.
 */
function useInputs(tool: ToolDeclaration): Inputs {
  const state = useDocument();
  const [picked, setPicked] = useState<{ selectedId?: string; ids: Record<string, string> }>({ ids: {} });
  const pickedIds = picked.selectedId === state.selectedId ? picked.ids : {};
  const made = selectedLayer(state)?.made;
  const usedIds = made?.type === 'tool' && made.tool === tool.name ? made.inputs : {};

  const candidates = tool.inputs.map(({ kinds }) => state.layers.filter(({ data }) => kinds.includes(data.kind)));
  const layers = tool.inputs.map(({ name }, index) => {
    const preferred = [pickedIds[name], usedIds[name], state.selectedId].flatMap((id) =>
      candidates[index].filter((layer) => layer.id === id),
    );
    return preferred[0] ?? candidates[index].at(-1);
  });
  return {
    candidates,
    layers,
    choose: ({ name }, id) => setPicked({ selectedId: state.selectedId, ids: { ...pickedIds, [name]: id } }),
  };
}
