import type { ReactElement, SyntheticEvent } from 'react';
import type { ParameterValues } from '../../../compute/geometry/layer.ts';
import type { Parameter, ToolDeclaration } from '../../../compute/tools/declaration.ts';
import { selectedLayer, useDocument } from '../../document/document.ts';
import { resultBehind } from '../../document/lineage.ts';
import { exportAnswerReport } from '../../document/reports.ts';
import { rerunLayer } from '../../document/rerun.ts';
import { askTool, startTool } from '../../document/tool-actions.ts';
import { isActive, useJobs } from '../../jobs/job-state.ts';
import { SelectField } from '../../widgets/field.tsx';
import type { ToolExtras, ToolSlotProps } from '../feature.ts';
import { useToolExtras } from '../feature.ts';
import { JobProgress } from '../job-progress.tsx';
import { ComputeFields } from './compute-fields.tsx';
import { InputFields } from './input-fields.tsx';
import { MemoryNote } from './memory-note.tsx';
import { ParameterField } from './parameter-field.tsx';
import { AnswerSummary, ResultSummary } from './result-summary.tsx';
import { CopyCommand, NextTools, TryAgain, UpdateStep } from './step-buttons.tsx';
import { changeForm, useTools } from './tool-state.ts';
import { useCompileAhead } from './use-compile-ahead.ts';
import { setFormValues, useToolForm } from './use-tool-form.ts';

/** A tool's form, made from its declaration. The settings scroll; the button and the results stay in view. */
export function ToolForm({ tool }: { tool: ToolDeclaration }): ReactElement {
  const state = useDocument();
  const extras: Partial<ToolExtras> = useToolExtras()[tool.name] ?? {};
  const { Settings, Buttons, Result, runsFromView } = extras;
  const form = useToolForm(tool, extras);
  const { inputs, values, obstacle, edited } = form;
  const isRunnable = !obstacle && !edited;
  useCompileAhead(tool, values, isRunnable);
  const answer = useTools(({ forms }) => forms[tool.name]?.answer);
  const jobs = useJobs().jobs.filter((job) => job.tool === tool.name && isActive(job));
  const selected = selectedLayer(state);
  const result = edited && edited !== selected ? undefined : resultBehind(selected, state.layers, tool.name);

  const run = (overrides?: ParameterValues): void => {
    const given = { ...values, ...overrides };
    if (tool.output) void startTool(tool, inputs, given);
    else
      void askTool(
        tool,
        inputs,
        given,
        ({ report: { facts, plots }, frame }) =>
          changeForm(tool.name, { answer: { facts, plots, units: { figures: tool.figures, frame } } }),
        {},
      );
  };
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    if (edited) void rerunLayer(edited, values);
    else if (!runsFromView) run();
  };
  const slot: ToolSlotProps = {
    inputs,
    values,
    setValues: (given) => setFormValues(tool, given),
    run: isRunnable ? run : undefined,
  };
  const fieldsFor = (panel: Parameter['panel']): ReactElement[] =>
    form.fields
      .filter(({ parameter }) => parameter.panel === panel)
      .map(({ parameter, entry }) => (
        <ParameterField
          key={parameter.name}
          tool={tool}
          parameter={parameter}
          entry={entry}
          input={form.firsts[0]}
          onChange={(typed) => form.setEntries({ [parameter.name]: typed })}
        />
      ));
  const worksInSlabs = tool.inputs[0].kinds[0] === 'voxels';
  const folded = fieldsFor('more');

  return (
    <form className="tool-form" aria-label={tool.title} onSubmit={submit}>
      <div className="form tool-settings">
        <p className="muted">{tool.summary}</p>
        {edited ? <p>Changing the step that made {edited.name}.</p> : <InputFields tool={tool} form={form} />}
        {tool.alternatives && (
          <SelectField
            label={tool.alternatives.label}
            value={form.alternative ?? ''}
            options={tool.parameters
              .filter(({ name }) => tool.alternatives?.names.includes(name))
              .map(({ name, label }) => [name, label] as const)}
            onChange={(name) => changeForm(tool.name, { alternative: name })}
          />
        )}
        {fieldsFor(undefined)}
        {Settings && <Settings {...slot} />}
        {folded.length > 0 && (
          <details>
            <summary>More settings</summary>
            <div className="form">{folded}</div>
          </details>
        )}
        {(!tool.isCpuOnly || worksInSlabs) && <ComputeFields hasKernels={!tool.isCpuOnly} />}
        {isRunnable && <MemoryNote tool={tool} form={form} />}
      </div>
      <div className="form tool-outcome">
        {edited ? (
          <UpdateStep step={edited} canRun={!obstacle} />
        ) : (
          !runsFromView && (
            <div className="button-row">
              <button type="submit" className="primary" disabled={obstacle !== undefined}>
                {tool.title}
              </button>
              {Buttons && <Buttons {...slot} />}
              <CopyCommand tool={tool} form={form} />
            </div>
          )
        )}
        {obstacle && <p className="obstacle">{obstacle}</p>}
        {result && isRunnable && <TryAgain tool={tool} result={result} form={form} />}
        {jobs.map((job) => (
          <JobProgress key={job.id} job={job} />
        ))}
        {answer && (
          <AnswerSummary
            answer={answer}
            onReport={isRunnable ? () => exportAnswerReport(tool, inputs, values) : undefined}
          />
        )}
        {result && selected && <ResultSummary result={result} selected={selected} extras={extras} />}
        {result && Result && <Result {...slot} result={result} />}
        {result && !edited && <NextTools result={result} />}
      </div>
    </form>
  );
}
