import { Maximize2, Table } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { plotCsv } from '../../../compute/display/plots/samples.ts';
import type { Units } from '../../../compute/geometry/frame.ts';
import type { Plot } from '../../../compute/geometry/plot.ts';
import { bridge } from '../../bridge.ts';
import { notify } from '../../jobs/notices.ts';
import { usePlotCursor } from '../../viewport/plot-cursor.ts';
import { PointMarks } from '../../viewport/point-marks.tsx';
import { openModally } from '../../widgets/modal.ts';
import { PlotView } from '../../widgets/plot-view.tsx';

const [SMALL, LARGE] = [
  [300, 150],
  [860, 460],
] as const;

interface ResultPlotsProps {
  plots: Plot[];
  units: Units;
  size?: readonly [width: number, height: number];
  /** For a caller that links the plots to the views itself. The cursor is a value of x. */
  link?: { cursor: number | undefined; onCursor(x: number): void };
  /** Further controls above the plot. */
  children?: ReactNode;
}

/** A tool's plots, one at a time. The place that is picked in one is marked in the view. */
export function ResultPlots({ plots, units, size: ownSize = SMALL, link, children }: ResultPlotsProps): ReactElement {
  const [chosen, choose] = useState<string>();
  const [isLarge, setLarge] = useState(false);
  const { position } = usePlotCursor();
  const plot = plots.find(({ title }) => title === chosen) ?? plots[0];
  const view = (size: readonly [number, number]): ReactElement => (
    <PlotView
      key={plot.title}
      plot={plot}
      units={units}
      size={size}
      cursor={position}
      onCursor={(_, picked) => usePlotCursor.setState({ position: picked })}
      {...link}
    />
  );
  const saveTable = async (): Promise<void> => {
    const failure = await bridge.saveTable(plot.title, plotCsv(plot, units));
    if (failure) notify('error', failure);
  };
  return (
    <section className="plots" aria-label="Plots">
      <header>
        {plots.length === 1 && <strong>{plot.title}</strong>}
        {plots.length > 1 &&
          plots.map(({ title }) => (
            <button
              key={title}
              type="button"
              className="quiet"
              aria-pressed={title === plot.title}
              onClick={() => choose(title)}
            >
              {title}
            </button>
          ))}
        {children}
        <button
          type="button"
          className="icon"
          aria-label="Save the plot as CSV"
          title="Save the plot as CSV"
          onClick={saveTable}
        >
          <Table size={14} />
        </button>
        <button
          type="button"
          className="icon"
          aria-label="Enlarge the plot"
          title="Enlarge the plot"
          onClick={() => setLarge(true)}
        >
          <Maximize2 size={14} />
        </button>
      </header>
      {/* The legend has a small histogram already, so one takes no room here until it is enlarged. */}
      {plot.series.some(({ style }) => style !== 'bars') && view(ownSize)}
      {isLarge && (
        <dialog ref={openModally} className="large-plot" aria-label={plot.title} onClose={() => setLarge(false)}>
          <h2>{plot.title}</h2>
          {view(LARGE)}
          <button type="button" onClick={() => setLarge(false)}>
            Close
          </button>
        </dialog>
      )}
      {!link && position && plot.series.some(({ positions }) => positions) && (
        <PointMarks lines={[[position]]} labelOf={() => ''} />
      )}
    </section>
  );
}
