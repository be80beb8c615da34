import { FlipHorizontal2 } from 'lucide-react';
import type { ReactElement } from 'react';
import { unitSymbol } from '../../compute/display/fact-text.ts';
import { diagonalOf } from '../../compute/geometry/bounds.ts';
import type { Units } from '../../compute/geometry/frame.ts';
import { vec3 } from '../../compute/geometry/vector.ts';
import { viewer } from '../viewport/editor-viewer.ts';
import { tidied } from '../viewport/pick-point.ts';
import { fractionOfSection, placeOfSection } from '../viewport/section-planes.ts';
import { useRedraw } from '../viewport/use-redraw.ts';
import { useViewSettings } from '../viewport/view-settings.ts';
import { NumberInput } from '../widgets/number-input.tsx';

export function SectionControls({ units }: { units: Units }): ReactElement | undefined {
  useRedraw();
  const { sectionSides, sectionsAt, sectionThickness } = useViewSettings();
  const { bounds } = viewer;
  if (!bounds) return undefined;
  const unit = <span className="muted">{unitSymbol('length', units)}</span>;
  const places = tidied(
    vec3((axis) => placeOfSection(sectionsAt[axis], bounds, axis)),
    diagonalOf(bounds) / 100,
  );
  const setPlace = (axis: number, fraction: number): void =>
    useViewSettings.setState({ sectionsAt: sectionsAt.with(axis, fraction) });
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
            onChange={({ target }) => setPlace(axis, target.valueAsNumber)}
          />
          <NumberInput
            aria-label={`${name} position`}
            value={places[axis]}
            disabled={sectionSides[axis] === 0}
            onCommit={(place) => setPlace(axis, fractionOfSection(place, bounds, axis))}
          />
          {unit}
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
      <div className="control" title="Keeps only a slab about each plane. With 0, all on one side is kept.">
        Thickness
        <NumberInput
          aria-label="Section thickness"
          value={sectionThickness}
          accepts={(typed) => typed >= 0}
          onCommit={(typed) => useViewSettings.setState({ sectionThickness: typed })}
        />
        {unit}
      </div>
    </fieldset>
  );
}
