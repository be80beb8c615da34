import type { ReactElement, SyntheticEvent } from 'react';
import { kindsInWords, type Layer, type ParameterValues } from '../../../compute/geometry/layer.ts';
import type { ToolDeclaration } from '../../../compute/tools/declaration.ts';
import { selectedLayer, useDocument } from '../../document/document.ts';
import { resultBehind } from '../../document/lineage.ts';
import { startTool } from '../../document/tool-actions.ts';
import { isActive, useJobs } from '../../jobs/jobs.ts';
import { SelectField } from '../../widgets/field.tsx';
import { JobProgress } from '../../widgets/job-progress.tsx';
import { ComputeFields } from './compute-fields.tsx';
import { DecimateResultActions, QuickPreview } from './decimate-extras.tsx';
import { candidatesFor, inputLayers } from './default-inputs.ts';
import { readEntry, startingEntry } from './entries.ts';
import { ParameterField } from './parameter-field.tsx';
import { ResultSummary } from './result-summary.tsx';
import { changeForm, useTools } from './tool-state.ts';

/** A tool's form, made from its declaration. The settings scroll; the button and the results stay in view. */
export function ToolForm({ tool }: { tool: ToolDeclaration }): ReactElement {
  const state = useDocument();
  const { layers, selectedId } = state;
  const { entries, alternative = tool.alternatives?.names[0], picked } = useTools().forms[tool.name] ?? {};
  const jobs = useJobs().jobs.filter((job) => job.tool === tool.name && isActive(job));
  const pickedIds = picked && picked.selectedId === selectedId ? picked.ids : {};
  const inputs = inputLayers(tool, state, pickedIds);
  const selected = selectedLayer(state);
  const result = resultBehind(selected, layers, tool.name);

  const alternatives = tool.parameters.filter(({ name }) => tool.alternatives?.names.includes(name));
  const fields = tool.parameters
    .filter((parameter) => !alternatives.includes(parameter) || parameter.name === alternative)
    .map((parameter) => {
      const entry = entries?.[parameter.name] ?? startingEntry(parameter, inputs[0]);
      return { parameter, entry, ...readEntry(tool, parameter, entry) };
    });
  const obstacle = missingInput(tool, inputs, layers) ?? fields.find(({ problem }) => problem)?.problem;

  const run = (overrides?: ParameterValues): void => {
    const given = fields.flatMap(({ parameter, value }) => (value === undefined ? [] : [[parameter.name, value]]));
    void startTool(tool, inputs as Layer[], { ...Object.fromEntries(given), ...overrides });
  };
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    run();
  };

  return (
    <form className="tool-form" aria-label={tool.title} onSubmit={submit}>
      <div className="form tool-settings">
        <p className="muted">{tool.summary}</p>
        {tool.inputs.map((input, index) => (
          <SelectField
            key={input.name}
            label={input.label}
            help={input.help}
            value={inputs[index]?.id ?? ''}
            options={inputs[index] ? candidatesFor(input, layers).map(({ id, name }) => [id, name] as const) : []}
            onChange={(id) =>
              changeForm(tool.name, { picked: { selectedId, ids: { ...pickedIds, [input.name]: id } } })
            }
          />
        ))}
        {tool.alternatives && (
          <SelectField
            label={tool.alternatives.label}
            value={alternative ?? ''}
            options={alternatives.map(({ name, label }) => [name, label] as const)}
            onChange={(name) => changeForm(tool.name, { alternative: name })}
          />
        )}
        {fields.map(({ parameter, entry }) => (
          <ParameterField
            key={parameter.name}
            tool={tool}
            parameter={parameter}
            entry={entry}
            input={inputs[0]}
            onChange={(typed) => changeForm(tool.name, { entries: { ...entries, [parameter.name]: typed } })}
          />
        ))}
        {!tool.isCpuOnly && <ComputeFields />}
      </div>
      <div className="form tool-outcome">
        <div className="button-row">
          <button type="submit" className="primary" disabled={obstacle !== undefined}>
            {tool.title}
          </button>
          {tool.name === 'decimate' && <QuickPreview target={alternative} run={obstacle ? undefined : run} />}
        </div>
        {obstacle && <p className="obstacle">{obstacle}</p>}
        {jobs.map((job) => (
          <JobProgress key={job.id} job={job} />
        ))}
        {result && selected && <ResultSummary result={result} selected={selected} />}
        {result && tool.name === 'decimate' && <DecimateResultActions result={result} />}
      </div>
    </form>
  );
}

function missingInput(tool: ToolDeclaration, inputs: (Layer | undefined)[], layers: Layer[]): string | undefined {
  const missing = tool.inputs.find((_, index) => !inputs[index]);
  if (!missing) return undefined;
  const kinds = kindsInWords(missing.kinds);
  return `Open ${candidatesFor(missing, layers).length > 0 ? kinds.replace(/^a /, 'another ') : kinds} first.`;
}
