import type { ReactElement, SyntheticEvent } from 'react';
import { create } from 'zustand';
import { fileNameOf } from '../../../compute/formats/io/paths.ts';
import type { BatchOutcome } from '../../../compute/tools/recipes/recipe.ts';
import { isActive, useJobs } from '../../jobs/job-state.ts';
import { runJob } from '../../jobs/jobs.ts';
import { JobProgress } from '../../panels/job-progress.tsx';
import { Field } from '../../widgets/field.tsx';
import { openModally } from '../../widgets/modal.ts';
import { PathField } from '../../widgets/path-field.tsx';
import { askInDialog } from '../app-state.ts';

/** A longer table would slow the window. Failures come first, so none of them is left out before a success is. */
const MAX_ROWS = 300;

/** Outside the dialog, which can be closed while its batch runs. */
const useBatchForm = create(() => ({ recipe: '', folder: '', path: '', extension: '', force: false }));

export function showBatchDialog(): Promise<unknown> {
  return askInDialog((close) => <BatchDialog close={close} />);
}

function BatchDialog({ close }: { close: () => void }): ReactElement {
  const form = useBatchForm();
  const { jobs, memoryMb } = useJobs();
  const job = jobs.find(({ kind }) => kind === 'batch');
  const isRunning = job !== undefined && isActive(job);
  const set = useBatchForm.setState;
  const start = (event: SyntheticEvent): void => {
    event.preventDefault();
    void runJob({
      title: `Run ${fileNameOf(form.recipe)} on ${fileNameOf(form.folder)}`,
      request: { kind: 'batch', ...form, extension: form.extension.trim() || undefined, memoryMb },
    });
  };
  return (
    <dialog ref={openModally} className="batch" aria-label="Run a recipe on a folder" onClose={() => close()}>
      <form className="form" onSubmit={start}>
        <h2>Run a recipe on a folder</h2>
        <p className="muted">File &gt; Export Recipe saves the steps that made a layer.</p>
        <PathField label="Recipe" kind="file" path={form.recipe} onChange={(recipe) => set({ recipe })} />
        <PathField
          label="Folder"
          help="Its subfolders count too."
          kind="folder"
          path={form.folder}
          onChange={(folder) => set({ folder })}
        />
        <PathField label="Results go to" kind="output-folder" path={form.path} onChange={(path) => set({ path })} />
        <Field label="Write as" help="An extension, such as stl. Without it, the recipe's or the file's own.">
          {(id) => (
            <input
              id={id}
              type="text"
              placeholder="optional"
              value={form.extension}
              onChange={({ target }) => set({ extension: target.value })}
            />
          )}
        </Field>
        <Field label="Replace results" help="Otherwise a file whose result is up to date is skipped.">
          {(id) => (
            <input
              id={id}
              type="checkbox"
              checked={form.force}
              onChange={({ target }) => set({ force: target.checked })}
            />
          )}
        </Field>
        {isRunning && <JobProgress job={job} />}
        {job?.status === 'failed' && <p className="obstacle">{job.messages[0]}</p>}
        {job?.outcomes && <OutcomeTable outcomes={job.outcomes} folder={form.folder} resultFolder={form.path} />}
        <div className="button-row">
          <button type="button" onClick={() => close()}>
            Close
          </button>
          <button type="submit" className="primary" disabled={isRunning || !(form.recipe && form.folder && form.path)}>
            Run
          </button>
        </div>
      </form>
    </dialog>
  );
}

function OutcomeTable({
  outcomes,
  folder,
  resultFolder,
}: {
  outcomes: BatchOutcome[];
  folder: string;
  resultFolder: string;
}): ReactElement {
  const [done, skipped, failed] = ['done', 'skipped', 'failed'].map((wanted) =>
    outcomes.filter(({ status }) => status === wanted),
  );
  const below = (parent: string, path: string): string =>
    (path.startsWith(parent) && path.slice(parent.length + 1)) || path;
  return (
    <div className="outcomes">
      <table>
        <caption>
          {done.length} done, {skipped.length} skipped, {failed.length} failed
        </caption>
        <thead>
          <tr>
            <th>File</th>
            <th>Status</th>
            <th>Result</th>
          </tr>
        </thead>
        <tbody>
          {[...failed, ...done, ...skipped].slice(0, MAX_ROWS).map(({ file, status, output = '', error, warnings }) => (
            <tr key={file} className={status}>
              <td>{below(folder, file)}</td>
              <td className="ending">{status}</td>
              <td>{[error?.replace(`${file}: `, '') ?? below(resultFolder, output), ...warnings].join('; ')}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
