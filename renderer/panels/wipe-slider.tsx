import { ChevronsLeftRight } from 'lucide-react';
import type { KeyboardEvent, PointerEvent, ReactElement } from 'react';
import { type Layer, sizeInWords } from '../../compute/geometry/layer.ts';
import { useViewSettings, type WipePair } from '../viewport/view-settings.ts';

const KEY_STEPS: Record<string, number | undefined> = {
  ArrowLeft: -0.02,
  ArrowDown: -0.02,
  ArrowRight: 0.02,
  ArrowUp: 0.02,
  PageDown: -0.1,
  PageUp: 0.1,
  Home: -1,
  End: 1,
};

function moveTo(place: number): void {
  useViewSettings.setState({ wipeAt: Math.min(1, Math.max(0, place)) });
}

/** The divider between a source and its result, with a label for each. */
export function WipeSlider({ before, after, isFixed }: WipePair & { isFixed: boolean }): ReactElement {
  const at = useViewSettings(({ wipeAt }) => wipeAt);
  const onPointerMove = ({ currentTarget, pointerId, clientX }: PointerEvent<HTMLElement>): void => {
    const view = currentTarget.parentElement?.getBoundingClientRect();
    if (view && currentTarget.hasPointerCapture(pointerId)) moveTo((clientX - view.left) / view.width);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Escape') useViewSettings.setState({ isWiping: false });
    const step = KEY_STEPS[event.key];
    if (step === undefined) return;
    event.preventDefault();
    moveTo(at + step);
  };
  return (
    <div className="wipe">
      <WipeLabel side="before" layer={before} />
      <WipeLabel side="after" layer={after} />
      {isFixed ? (
        <div className="pane-divider" />
      ) : (
        <div
          className="wipe-divider"
          role="slider"
          tabIndex={0}
          aria-label="Wipe"
          aria-valuemin={0}
          aria-valuemax={100}
          aria-valuenow={Math.round(100 * at)}
          style={{ left: `${100 * at}%` }}
          onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
          onPointerMove={onPointerMove}
          onKeyDown={onKeyDown}
        >
          <ChevronsLeftRight size={26} />
        </div>
      )}
    </div>
  );
}

function WipeLabel({ side, layer }: { side: 'before' | 'after'; layer: Layer }): ReactElement {
  return (
    <p className={`wipe-label ${side}`}>
      <span className="muted">{layer.name}</span>
      <strong>{sizeInWords(layer.data)}</strong>
    </p>
  );
}
