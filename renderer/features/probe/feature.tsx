import { type ReactElement, useEffect, useState } from 'react';
import type { Probed } from '../../../compute/algorithms/spatial/probe.ts';
import { categoryOf, isCategorical } from '../../../compute/display/categories.ts';
import { attributesOf, type Layer, labelsOf } from '../../../compute/geometry/layer.ts';
import { ATTRIBUTE_FIGURES, type FactValue, type Report } from '../../../compute/geometry/report.ts';
import { useDocument } from '../../document/document.ts';
import { runJob } from '../../jobs/jobs.ts';
import type { Feature } from '../../panels/feature.ts';
import { viewer } from '../../viewport/editor-viewer.ts';
import { fromView, toView } from '../../viewport/pick-point.ts';
import { ViewMarks } from '../../viewport/point-marks.tsx';
import type { ScreenPoint } from '../../viewport/pointer-input.ts';
import { useViewStatus } from '../../viewport/view-status.ts';
import { FactTable } from '../../widgets/fact-table.tsx';

type Reading = Probed & { layer: Layer };

async function readAt(pointer: ScreenPoint): Promise<Reading | undefined> {
  const hit = await viewer.pick(pointer);
  const layer = useDocument.getState().layers.find(({ id }) => id === hit?.layerId);
  if (!hit || !layer) return undefined;
  let reading: Reading | undefined;
  await runJob({
    title: `Probe ${layer.name}`,
    request: { kind: 'probe', data: layer.data, at: fromView(layer, hit.point) },
    use: (probed) => {
      reading = probed ? { ...probed, layer } : undefined;
    },
    isBackground: true,
  });
  return reading;
}

/** Reads one place at a time, and then wherever the pointer has got to. The keys read the middle of the view. */
function followPointer(show: (reading: Reading | undefined) => void): () => void {
  const { canvas } = viewer;
  const stop = new AbortController();
  let wanted: ScreenPoint | undefined;
  let isReading = false;
  const want = async (pointer: ScreenPoint): Promise<void> => {
    wanted = pointer;
    if (isReading) return;
    isReading = true;
    for (let read: ScreenPoint | undefined; read !== wanted && !stop.signal.aborted; show(await readAt(read)))
      read = wanted;
    isReading = false;
  };
  const wantMiddle = (): void => {
    const { x, y, width, height } = canvas.getBoundingClientRect();
    void want({ clientX: x + width / 2, clientY: y + height / 2 });
  };
  canvas.addEventListener('pointermove', (event) => event.buttons === 0 && void want(event), stop);
  canvas.addEventListener('keyup', wantMiddle, stop);
  return () => stop.abort();
}

function factsOf({ layer: { data }, position, identity, values }: Reading): Report {
  const described = attributesOf(data).map((attribute): [string, FactValue] => {
    const { name, type } = attribute;
    const parts = values[name].map((value) => (type === 'float32' ? Number(value.toPrecision(6)) : value));
    if (parts.some(Number.isNaN)) return [name, 'no data'];
    if (isCategorical(attribute)) return [name, categoryOf(attribute, parts[0], labelsOf(data)).label];
    return [name, parts.length === 1 ? parts[0] : parts];
  });
  return { position, ...identity, ...Object.fromEntries(described) };
}

function Probe(): ReactElement {
  const [reading, setReading] = useState<Reading>();
  useEffect(() => followPointer(setReading), []);
  return (
    <>
      {reading && <ViewMarks lines={[{ points: [toView(reading.layer, reading.position)], labels: [''] }]} />}
      <section className="view-card view-aid probe" aria-label="Probe">
        <strong>{reading?.layer.name ?? 'Point at a layer to read it.'}</strong>
        {reading && (
          <FactTable
            facts={factsOf(reading)}
            units={{ figures: { ...ATTRIBUTE_FIGURES, position: 'position' }, frame: reading.layer }}
          />
        )}
      </section>
    </>
  );
}

function ProbeOverlay(): ReactElement | undefined {
  return useViewStatus(({ isProbing }) => isProbing) ? <Probe /> : undefined;
}

export const feature: Feature = { ViewportOverlay: ProbeOverlay };
