import { type ReactElement, type SyntheticEvent, useState } from 'react';
import { type ExportQuestion, useExportOptions } from '../document/export-options.ts';
import { Field, SelectField } from '../widgets/field.tsx';

const TEXTURE_SIZES = [8192, 4096, 2048, 1024, 512, 256].map((side) => [String(side), `${side} pixels`] as const);

function openModally(dialog: HTMLDialogElement | null): void {
  dialog?.showModal();
}

export function ExportDialog(): ReactElement | undefined {
  const { question } = useExportOptions();
  return question && <ExportForm {...question} />;
}

function ExportForm({ fileName, hasTextures, answer }: ExportQuestion): ReactElement {
  const [options, setOptions] = useState(useExportOptions.getState().last);
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    answer(options);
  };
  return (
    <dialog ref={openModally} aria-label={`Export ${fileName}`} onClose={() => answer(undefined)}>
      <form className="form" onSubmit={submit}>
        <h2>Export {fileName}</h2>
        <SelectField
          label="Largest texture size"
          help={hasTextures ? 'Larger textures are shrunk to this many pixels a side.' : 'This mesh has no textures.'}
          value={String(options.maxTextureSize ?? '')}
          options={hasTextures ? [['', 'As they are'], ...TEXTURE_SIZES] : []}
          onChange={(side) => setOptions({ ...options, maxTextureSize: Number(side) || undefined })}
        />
        <Field label="Compress geometry">
          {(id) => (
            <input
              id={id}
              type="checkbox"
              checked={options.compress ?? false}
              onChange={({ target }) => setOptions({ ...options, compress: target.checked })}
            />
          )}
        </Field>
        <p className="muted">A compressed file is smaller, but not every program can open it.</p>
        <div className="button-row">
          <button type="button" onClick={() => answer(undefined)}>
            Cancel
          </button>
          <button type="submit" className="primary">
            Export
          </button>
        </div>
      </form>
    </dialog>
  );
}
