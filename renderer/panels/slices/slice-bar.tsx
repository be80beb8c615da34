import type { ReactElement } from 'react';
import { rounded } from '../../../compute/core/wording.ts';
import { CT_WINDOWS, type GreyWindow } from '../../../compute/display/slices/grey-window.ts';
import { changeStyle } from '../../document/document.ts';
import type { GridLayer } from '../../viewport/slices/sliced-layer.ts';
import { useViewSettings } from '../../viewport/view-settings.ts';
import { NumberInput } from '../../widgets/number-input.tsx';

const PRESETS: Record<string, number[]> = { Automatic: [], ...CT_WINDOWS };

interface SliceBarProps {
  layer: GridLayer;
  /** Undefined for a mask, and until the values of a scan have been counted. */
  window: GreyWindow | undefined;
  isAutomatic: boolean;
}

export function SliceBar({ layer, window, isAutomatic }: SliceBarProps): ReactElement {
  const maskOpacity = useViewSettings((settings) => settings.maskOpacity);
  const preset = Object.keys(PRESETS).find((name) => String(PRESETS[name]) === (isAutomatic ? '' : String(window)));
  return (
    <section className="slice-bar" aria-label="Slice settings">
      <strong>{layer.name}</strong>
      {window && (
        <>
          <select
            aria-label="Window preset"
            value={preset ?? ''}
            onChange={({ target }) => changeStyle(layer, { window: PRESETS[target.value] })}
          >
            {!preset && <option value="">Custom</option>}
            {Object.keys(PRESETS).map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
          {['Level', 'Width'].map((label, part) => (
            <span key={label} title="Or drag in a slice with the right button">
              {label}
              <NumberInput
                aria-label={`Window ${label.toLowerCase()}`}
                value={rounded(window[part], 4)}
                accepts={(typed) => part === 0 || typed > 0}
                onCommit={(typed) => changeStyle(layer, { window: window.with(part, typed) })}
              />
            </span>
          ))}
        </>
      )}
      <label>
        Masks
        <input
          type="range"
          aria-label="Mask opacity"
          max={1}
          step={0.05}
          value={maskOpacity}
          onChange={({ target }) => useViewSettings.setState({ maskOpacity: target.valueAsNumber })}
        />
      </label>
    </section>
  );
}
