import type { ReactElement } from 'react';
import { grouped } from '../../../compute/core/wording.ts';
import { labelColor } from '../../../compute/geometry/voxel-labels.ts';
import { chooseLabels } from '../../../compute/tools/labels/choose.ts';
import type { labels } from '../../../compute/tools/labels/declaration.ts';
import type { ToolProps } from '../../panels/feature.ts';

const MAX_ROWS = 500;

/** A checklist that reads and writes the form's list of labels. */
export function LabelPicker({ inputs, values, setValues }: ToolProps<typeof labels>): ReactElement | undefined {
  const grid = inputs.grid?.data;
  if (grid?.kind !== 'voxels') return undefined;
  const { materials = [] } = grid;
  if (materials.length === 0) return <p className="muted">This grid has no labels.</p>;
  const { chosen } = chooseLabels(materials, values.keep ?? '');
  const choose = (label: number, isChosen: boolean): void => {
    const others = [...chosen].filter((other) => other !== label);
    setValues({ keep: (isChosen ? [...others, label] : others).sort((a, b) => a - b).join(', ') });
  };
  return (
    <fieldset className="label-picker" aria-label="Labels to keep">
      {materials.slice(0, MAX_ROWS).map((material) => {
        const { label, name, overlapOf } = material;
        const isImplied = overlapOf?.some((segment) => chosen.has(segment)) ?? false;
        return (
          <label key={label} title={name}>
            <input
              type="checkbox"
              checked={isImplied || chosen.has(label)}
              disabled={isImplied}
              onChange={({ target }) => choose(label, target.checked)}
            />
            <span className="label-color" style={{ background: `rgb(${labelColor(material)})` }} />
            <span className="label-name">{name}</span>
            <span className="muted">{label}</span>
          </label>
        );
      })}
      {materials.length > MAX_ROWS && (
        <p className="muted">Type the numbers of the other {grouped(materials.length - MAX_ROWS)}.</p>
      )}
    </fieldset>
  );
}
