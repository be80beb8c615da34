import { type ReactElement, type SyntheticEvent, useState } from 'react';
import type { SeriesListing } from '../../../compute/formats/dicom/list-series.ts';
import { openModally } from '../../widgets/modal.ts';
import { askInDialog } from '../app-state.ts';

type Choices = SeriesListing['choices'];

/** The key of the series that the user picks. Undefined if the dialog is cancelled. */
export function askForSeries(choices: Choices): Promise<string | undefined> {
  return askInDialog((answer) => <SeriesForm choices={choices} answer={answer} />);
}

function SeriesForm({ choices, answer }: { choices: Choices; answer: (key?: string) => void }): ReactElement {
  const [chosen, setChosen] = useState(choices.reduce((most, one) => (one.slices > most.slices ? one : most)).key);
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    answer(chosen);
  };
  return (
    <dialog ref={openModally} className="series-dialog" aria-label="Choose a series" onClose={() => answer()}>
      <form className="form" onSubmit={submit}>
        <h2>Choose a series</h2>
        <p className="muted">The series with the most slices usually gives the best model.</p>
        <div className="series-list">
          {choices.map(({ key, label }) => (
            <label key={key}>
              <input type="radio" name="series" checked={key === chosen} onChange={() => setChosen(key)} />
              {key}: {label}
            </label>
          ))}
        </div>
        <div className="button-row">
          <button type="button" onClick={() => answer()}>
            Cancel
          </button>
          <button type="submit" className="primary">
            Open
          </button>
        </div>
      </form>
    </dialog>
  );
}
