import { ChevronLeft, ChevronRight, X } from 'lucide-react';
import { type ReactElement, useEffect, useLayoutEffect, useMemo, useState } from 'react';
import { type PhotoPreview, photoPreview } from '../../../compute/algorithms/photo-mapping/tasks.ts';
import { getBlob } from '../../../compute/core/store.ts';
import { type PhotoSheet, photoSheet } from '../../../compute/display/photo-sheet.ts';
import { bridge, layerStore } from '../../bridge.ts';
import { runFileTask } from '../../document/tool-actions.ts';
import { type Looking, stepCamera, stopLooking, useCameras } from './camera-state.ts';
import { holdView } from './hold-view.ts';
import { setPhotoFolder, usePhotoFolder } from './photo-folder.ts';
import { setPhotoOpacity, showPhoto } from './photo-object.ts';

const MAX_PHOTO_SIDE = 3072;

type PhotoStatus = 'absent' | 'loading' | 'shown';

function usePhoto({ layer, camera, lens }: Looking, sheet: PhotoSheet, folder: string): PhotoStatus {
  const { cameras } = layer.data;
  const [status, setStatus] = useState<PhotoStatus>('absent');
  useLayoutEffect(() => {
    setStatus(folder ? 'loading' : 'absent');
    if (!folder) return;
    const loading = new AbortController();
    const { signal } = loading;
    const show = async ({ width, height, pixels }: PhotoPreview): Promise<void> => {
      const picture = { width, height, pixels: await getBlob(layerStore, pixels, Uint8Array) };
      if (!signal.aborted) signal.addEventListener('abort', showPhoto(picture, sheet, camera.rotation));
    };
    const names = cameras.map(({ name }) => name);
    const request = { name: camera.name, names, width: lens.width, height: lens.height, maxSide: MAX_PHOTO_SIDE };
    void runFileTask(`Show ${camera.name}`, photoPreview, folder, request, show, { isBackground: true, signal }).then(
      (isShown) => signal.aborted || setStatus(isShown ? 'shown' : 'absent'),
    );
    return () => loading.abort();
  }, [cameras, camera, lens, sheet, folder]);
  return status;
}

/** Holds the view at a camera and its photo over it, for as long as it is mounted. */
export function PhotoBar({ looking }: { looking: Looking }): ReactElement {
  const { layer, index, round, camera, lens } = looking;
  const sheet = useMemo(() => photoSheet(lens), [lens]);
  const opacity = useCameras((state) => state.opacity);
  const status = usePhoto(looking, sheet, usePhotoFolder(layer));
  useLayoutEffect(() => holdView(camera, sheet), [camera, sheet]);
  useEffect(() => setPhotoOpacity(opacity), [opacity]);
  const chooseFolder = async (): Promise<void> => setPhotoFolder(layer, (await bridge.choosePath('folder')) ?? '');

  return (
    <section className="view-bar photo-bar" aria-label="Photo" aria-busy={status === 'loading'}>
      <span className="photo-name" title={camera.name}>
        {camera.name}
      </span>
      <button type="button" className="icon" aria-label="Previous photo" onClick={() => stepCamera(-1)}>
        <ChevronLeft size={15} />
      </button>
      <span className="muted">
        {round.indexOf(index) + 1} of {round.length}
      </span>
      <button type="button" className="icon" aria-label="Next photo" onClick={() => stepCamera(1)}>
        <ChevronRight size={15} />
      </button>
      {status === 'absent' ? (
        <button type="button" onClick={() => void chooseFolder()}>
          Choose the photo folder…
        </button>
      ) : (
        <>
          <span className="photo-status muted">{status === 'loading' ? 'Loading…' : 'Opacity'}</span>
          <input
            type="range"
            aria-label="Photo opacity"
            min={0}
            max={1}
            step={0.05}
            value={opacity}
            onChange={({ target }) => useCameras.setState({ opacity: target.valueAsNumber })}
          />
        </>
      )}
      <button type="button" className="icon" aria-label="Leave the camera" title="Leave (Esc)" onClick={stopLooking}>
        <X size={15} />
      </button>
    </section>
  );
}
