import { X } from 'lucide-react';
import type { ReactElement } from 'react';
import { fileNameOf } from '../../compute/formats/io/paths.ts';
import type { PathKind } from '../../electron/contract/bridge.ts';
import { bridge } from '../bridge.ts';
import { Field } from './field.tsx';

interface PathFieldProps {
  label: string;
  help?: string;
  kind: PathKind;
  /** Empty until one is chosen. */
  path: string;
  isOptional?: boolean;
  onChange: (path: string) => void;
}

/** A path cannot be typed, because jobs may use only what the system's dialog gave. */
export function PathField({ kind, path, isOptional, onChange, ...field }: PathFieldProps): ReactElement {
  const choose = async (): Promise<void> => {
    const chosen = await bridge.choosePath(kind);
    if (chosen) onChange(chosen);
  };
  return (
    <Field {...field}>
      {(id) => (
        <>
          <button id={id} type="button" className="path" title={path || undefined} onClick={() => void choose()}>
            {path ? fileNameOf(path) : 'Choose…'}
          </button>
          {path && isOptional && (
            <button type="button" className="icon" aria-label={`Clear ${field.label}`} onClick={() => onChange('')}>
              <X size={14} />
            </button>
          )}
        </>
      )}
    </Field>
  );
}
