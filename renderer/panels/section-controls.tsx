import { FlipHorizontal2 } from 'lucide-react';
import type { ReactElement } from 'react';
import { useViewSettings } from '../viewport/view-settings.ts';

export function SectionControls(): ReactElement | undefined {
  const { hasSections, sectionSides, sectionsAt } = useViewSettings();
  if (!hasSections) return undefined;
  const setSide = (axis: number, side: number): void =>
    useViewSettings.setState({ sectionSides: sectionSides.with(axis, side) });
  return (
    <fieldset className="view-card view-aid sections" aria-label="Section planes">
      {['X', 'Y', 'Z'].map((name, axis) => (
        <div key={name} className="control">
          <label>
            <input
              type="checkbox"
              aria-label={`Cut along ${name}`}
              checked={sectionSides[axis] !== 0}
              onChange={({ target }) => setSide(axis, Number(target.checked))}
            />{' '}
            {name}
          </label>
          <input
            type="range"
            aria-label={`${name} plane`}
            min={0}
            max={1}
            step={0.002}
            value={sectionsAt[axis]}
            disabled={sectionSides[axis] === 0}
            onChange={({ target }) =>
              useViewSettings.setState({ sectionsAt: sectionsAt.with(axis, target.valueAsNumber) })
            }
          />
          <button
            type="button"
            className="icon"
            aria-label={`Flip ${name}`}
            title="Keep the other side"
            disabled={sectionSides[axis] === 0}
            onClick={() => setSide(axis, -sectionSides[axis])}
          >
            <FlipHorizontal2 size={14} />
          </button>
        </div>
      ))}
    </fieldset>
  );
}
