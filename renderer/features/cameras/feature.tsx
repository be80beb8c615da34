import { LocateFixed } from 'lucide-react';
import { type ReactElement, useEffect } from 'react';
import type { Feature } from '../../panels/feature.ts';
import { CameraList } from './camera-list.tsx';
import { useCameras } from './camera-state.ts';
import { PhotoBar } from './photo-bar.tsx';
import { isCameraLayer } from './placing.ts';
import { PointPhotos } from './point-photos.tsx';
import { listenToViewport } from './viewport-input.ts';
import './cameras.css';

function CameraOverlay(): ReactElement {
  const { looking, pointViews } = useCameras();
  useEffect(listenToViewport, []);
  return (
    <>
      {pointViews && <PointPhotos pointViews={pointViews} />}
      {looking && <PhotoBar looking={looking} />}
    </>
  );
}

export const feature: Feature = {
  tools: { 'place-cameras': { icon: LocateFixed } },
  LayerSection: ({ layer }) => isCameraLayer(layer) && <CameraList layer={layer} />,
  ViewportOverlay: CameraOverlay,
};
