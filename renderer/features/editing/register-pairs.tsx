import { type ReactElement, useEffect, useEffectEvent, useState } from 'react';
import type { Layer } from '../../../compute/geometry/layer.ts';
import { register } from '../../../compute/tools/register/declaration.ts';
import { selectedLayer, useDocument } from '../../document/document.ts';
import { recordsOf, type Snapshot } from '../../document/history.ts';
import { ancestryOf, resultBehind } from '../../document/lineage.ts';
import type { ToolProps } from '../../panels/feature.ts';
import { candidatesFor } from '../../panels/tools/default-inputs.ts';
import { useControlEntry } from '../../panels/tools/use-tool-form.ts';
import { viewer } from '../../viewport/editor-viewer.ts';
import { useViewSettings } from '../../viewport/view-settings.ts';
import { useViewStatus } from '../../viewport/view-status.ts';
import { PairPicking } from './pair-picking.tsx';

/** The fixed layer is the newest in view that comes from another file: never what the moving one was made from. */
export function otherScan(snapshot: Snapshot): Record<string, Layer | undefined> {
  const selected = selectedLayer(snapshot);
  if (!selected || resultBehind(selected, snapshot.layers, register.name)) return {};
  const rootOf = (layer: Layer): string | undefined => ancestryOf(layer, recordsOf(snapshot)).at(-1)?.id;
  const others = candidatesFor(register.inputs[1], snapshot.layers).filter(
    (layer) => rootOf(layer) !== rootOf(selected),
  );
  return { fixed: others.findLast(({ visible }) => visible) ?? others.at(-1) };
}

/** The manual start: the two layers side by side, and the pairs that are picked on them. */
export function RegisterPairs({ inputs, values, setValues }: ToolProps<typeof register>): ReactElement | undefined {
  const { moving, fixed } = inputs;
  const ids = `${moving?.id} ${fixed?.id}`;
  const [isPicking, setPicking] = useState(false);
  const [pickedOn, setPickedOn] = useControlEntry<string>(register.name, 'pickedOn', '');
  const forget = useEffectEvent(() => {
    setValues({ from: [], to: [] });
    setPickedOn('');
    setPicking(false);
  });
  // Points that were picked on two layers mean nothing on others.
  useEffect(() => {
    if (pickedOn && pickedOn !== ids) forget();
  }, [pickedOn, ids]);
  useEffect(() => {
    if (!isPicking) return undefined;
    const sideIds = ids.split(' ');
    useViewStatus.setState({ sideIds });
    useViewSettings.setState({ isSideBySide: true, isWiping: false });
    viewer.fit(
      useDocument.getState().layers.filter(({ id }) => sideIds.includes(id)),
      true,
    );
    // The result is seen best in one view with the fixed layer.
    const stop = useDocument.subscribe(
      ({ layers }, before) => layers.length > before.layers.length && setPicking(false),
    );
    return () => {
      stop();
      useViewStatus.setState({ sideIds: undefined });
      useViewSettings.setState({ isSideBySide: false });
    };
  }, [isPicking, ids]);

  if (!moving || !fixed) return undefined;
  const count = (values.from?.length ?? 0) / 3;
  const toggle = (): void => {
    setPickedOn(ids);
    setPicking(!isPicking);
  };
  return (
    <>
      <div className="button-row">
        <button
          type="button"
          aria-pressed={isPicking}
          title="For scans whose shapes alone do not show how they fit."
          onClick={toggle}
        >
          {count > 0 ? `Pairs of points (${count})` : 'Pairs of points'}
        </button>
      </div>
      {isPicking && <PairPicking moving={moving} fixed={fixed} values={values} setValues={setValues} />}
    </>
  );
}
