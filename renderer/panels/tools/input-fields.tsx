import { Fragment, type ReactElement } from 'react';
import type { ToolDeclaration } from '../../../compute/tools/declaration.ts';
import { useDocument } from '../../document/document.ts';
import { SelectField } from '../../widgets/field.tsx';
import { candidatesFor } from './default-inputs.ts';
import { changeForm } from './tool-state.ts';
import type { ToolFormState } from './use-tool-form.ts';

export function InputFields({
  tool,
  form: { firsts, furtherIds, pickInput },
}: {
  tool: ToolDeclaration;
  form: ToolFormState;
}): ReactElement[] {
  const { layers } = useDocument();
  const toggle = (name: string, id: string, isOn: boolean): void => {
    const others = (furtherIds[name] ?? []).filter((other) => other !== id);
    changeForm(tool.name, { furtherIds: { ...furtherIds, [name]: isOn ? [...others, id] : others } });
  };
  return tool.inputs.map((input, index) => {
    const candidates = candidatesFor(input, layers);
    const options = candidates.map(({ id, name }) => [id, name] as const);
    const further = input.isRepeated && firsts[index] ? candidates.filter((layer) => !firsts.includes(layer)) : [];
    return (
      <Fragment key={input.name}>
        <SelectField
          label={input.label}
          help={input.help}
          value={firsts[index]?.id ?? ''}
          options={input.isOptional ? [['', 'None'], ...options] : firsts[index] ? options : []}
          onChange={(id) => pickInput(input.name, id)}
        />
        {further.length > 0 && (
          <div className="field">
            <span className="muted">and</span>
            <fieldset className="choices" aria-label={`Further layers for ${input.label}`}>
              {further.map(({ id, name }) => (
                <label key={id}>
                  <input
                    type="checkbox"
                    checked={furtherIds[input.name]?.includes(id) ?? false}
                    onChange={({ target }) => toggle(input.name, id, target.checked)}
                  />{' '}
                  {name}
                </label>
              ))}
            </fieldset>
          </div>
        )}
      </Fragment>
    );
  });
}
