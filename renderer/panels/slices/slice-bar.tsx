import type { ReactElement } from 'react';
import { rounded } from '../../../compute/core/wording.ts';
import { CT_WINDOWS, type GreyWindow } from '../../../compute/display/slices/grey-window.ts';
import { parseNumber } from '../../../compute/tools/parameters.ts';
import { changeStyle } from '../../document/document.ts';
import type { GridLayer } from '../../viewport/slices/sliced-layer.ts';
import { useViewSettings } from '../../viewport/view-settings.ts';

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
  const commit = (shown: GreyWindow, part: number, input: HTMLInputElement): void => {
    const typed = shown.with(part, parseNumber(input.value));
    if (input.value !== input.defaultValue && typed.every(Number.isFinite) && typed[1] > 0)
      changeStyle(layer, { window: typed });
    else input.value = input.defaultValue;
  };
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
            <label key={label} title="Or drag in a slice with the right button">
              {label}
              <input
                key={window[part]}
                type="text"
                inputMode="decimal"
                aria-label={`Window ${label.toLowerCase()}`}
                defaultValue={rounded(window[part], 4)}
                onBlur={({ target }) => commit(window, part, target)}
                onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
              />
            </label>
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
