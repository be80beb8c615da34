// Scans and masks are of one kind, but each tool wants the one or the other.
import type { Layer } from '../../../compute/geometry/layer.ts';
import { scalarsOf } from '../../../compute/geometry/voxel-scalars.ts';
import { testedAttribute } from '../../../compute/tools/threshold/tested.ts';
import { selectedLayer } from '../../document/document.ts';
import { recordsOf, type Snapshot } from '../../document/history.ts';
import { ancestryOf } from '../../document/lineage.ts';
import { inputsOfStep } from '../../panels/tools/default-inputs.ts';
import { isGrid, isScan, slicedLayerOf } from '../../viewport/slices/sliced-layer.ts';

export function scanInUse(snapshot: Snapshot): Layer | undefined {
  return [slicedLayerOf(snapshot), ...snapshot.layers.toReversed()].find(isScan);
}

/** The selected mask, or the one that the selected layer was made from, or else the newest. */
export function maskInUse(snapshot: Snapshot): Layer | undefined {
  const selected = selectedLayer(snapshot);
  return [...(selected ? ancestryOf(selected, recordsOf(snapshot)) : []), ...snapshot.layers.toReversed()]
    .filter(isGrid)
    .find(({ data }) => !scalarsOf(data));
}

/** The scan behind a selected layer that has no values of its own. */
export function valuesToTest(snapshot: Snapshot): Layer | undefined {
  const selected = selectedLayer(snapshot);
  return isGrid(selected) && testedAttribute(selected.data) ? undefined : [slicedLayerOf(snapshot)].find(isScan);
}

/** While a surface is selected, the next try is on the scan and the mask that gave it. */
export function inputsOfSurface(snapshot: Snapshot): Record<string, Layer> {
  const selected = selectedLayer(snapshot);
  return selected?.made.type === 'tool' && selected.made.tool === 'surface'
    ? inputsOfStep(selected, snapshot.layers)
    : {};
}
