import { type ReactElement, useEffect, useMemo, useState } from 'react';
import { grouped } from '../../../compute/core/wording.ts';
import type { Layer } from '../../../compute/geometry/layer.ts';
import { useDocument } from '../../document/document.ts';
import { PathField } from '../../widgets/path-field.tsx';
import { inNameOrder, lookThroughCamera, useCameras } from './camera-state.ts';
import { setPhotoFolder, usePhotoFolder } from './photo-folder.ts';
import { type CameraLayer, layerByCloud, moveToCloud, shownCloud } from './placing.ts';

const MAX_LISTED = 2000;
const MAX_ROWS = 8;

/** Offers the move that the tools would make, where the cameras are not drawn by the cloud. */
function PlaceOffer({ layer, cloud }: { layer: CameraLayer; cloud: Layer }): ReactElement | undefined {
  const [isElsewhere, setElsewhere] = useState(false);
  useEffect(() => void moveToCloud(layer, cloud).then((moved) => setElsewhere(moved !== undefined)), [layer, cloud]);
  if (!isElsewhere) return undefined;
  return (
    <>
      <p className="obstacle">These cameras are not in the coordinates of {cloud.name}.</p>
      <button type="button" onClick={() => void layerByCloud(layer)}>
        Place by the cloud
      </button>
    </>
  );
}

export function CameraList({ layer }: { layer: CameraLayer }): ReactElement {
  const { data } = layer;
  const [filter, setFilter] = useState('');
  const cloud = useDocument(({ layers }) => shownCloud(layers));
  const current = useCameras(({ looking }) => (looking?.layer.id === layer.id ? looking.index : undefined));
  const folder = usePhotoFolder(layer);
  const all = useMemo(() => inNameOrder(data), [data]);
  const matches = all.filter((index) => data.cameras[index].name.toLowerCase().includes(filter.trim().toLowerCase()));
  // React would highlight the first option of a list whose value matches none.
  const highlight = (list: HTMLSelectElement | null): void => {
    if (list) list.value = String(current);
  };
  return (
    <>
      {cloud && <PlaceOffer key={cloud.id} layer={layer} cloud={cloud} />}
      <h3>Look through</h3>
      <PathField
        label="Photo folder"
        help="Where the photos are, to blend each over the view from its camera."
        kind="folder"
        path={folder}
        onChange={(path) => setPhotoFolder(layer, path)}
      />
      {all.length > MAX_ROWS && (
        <input
          type="text"
          aria-label="Find a camera"
          placeholder="Find a camera"
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
        />
      )}
      <div className="control">
        <select
          ref={highlight}
          aria-label="Camera list"
          size={Math.max(2, Math.min(MAX_ROWS, all.length))}
          onChange={({ target }) => void lookThroughCamera(layer, Number(target.value), matches)}
        >
          {matches.slice(0, MAX_LISTED).map((index) => (
            <option key={index} value={index}>
              {data.cameras[index].name}
            </option>
          ))}
        </select>
      </div>
      {matches.length > MAX_LISTED && (
        <p className="muted">{grouped(matches.length - MAX_LISTED)} more: type part of a name to find them.</p>
      )}
    </>
  );
}
