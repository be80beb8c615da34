import { create } from 'zustand';
import type { Camera, CameraData } from '../../../compute/geometry/camera.ts';
import type { Lens } from '../../../compute/geometry/lens.ts';
import type { Vec3 } from '../../../compute/geometry/vector.ts';
import { nearest } from '../../../compute/tools/nearest/declaration.ts';
import { photosOfPoint } from '../../../compute/tools/photos-of-point/declaration.ts';
import { useDocument } from '../../document/document.ts';
import { askTool } from '../../document/tool-actions.ts';
import { type CameraLayer, layerByCloud, moveToCloud } from './placing.ts';

/** The camera that the view is looking through. */
export interface Looking {
  layer: CameraLayer;
  index: number;
  /** The indices that next and previous go round. */
  round: number[];
  camera: Camera;
  lens: Lens;
}

/** A clicked point, and the cameras that see it once they are known. */
export interface PointViews {
  layer: CameraLayer;
  cloudId: string;
  point: Vec3;
  answer?: { indices: number[]; hidden: number };
}

interface CameraState {
  looking?: Looking;
  pointViews?: PointViews;
  opacity: number;
}

export const useCameras = create<CameraState>(() => ({ opacity: 0.5 }));

useDocument.subscribe(({ layers }) => {
  const { looking, pointViews } = useCameras.getState();
  const isGone = (wanted: string): boolean => !layers.some(({ id }) => id === wanted);
  if (looking && isGone(looking.layer.id)) stopLooking();
  if (pointViews && (isGone(pointViews.layer.id) || isGone(pointViews.cloudId))) forgetPoint();
});

/** Also true of a set and a copy of it that was placed elsewhere. */
export function isSameSet(a: CameraData, b: CameraData): boolean {
  return a.cameras.length === b.cameras.length && a.cameras[0].name === b.cameras[0].name;
}

const collator = new Intl.Collator('en', { numeric: true });

export function inNameOrder({ cameras }: CameraData): number[] {
  return [...cameras.keys()].sort((a, b) => collator.compare(cameras[a].name, cameras[b].name));
}

let lastRequest = 0;

export async function lookThroughCamera(set: CameraLayer, index: number, round = inNameOrder(set.data)): Promise<void> {
  const request = ++lastRequest;
  const layer = await layerByCloud(set);
  const camera = layer.data.cameras[index];
  const looking = { layer, index, round, camera, lens: layer.data.lenses[camera.lens] };
  if (request === lastRequest) useCameras.setState({ looking });
}

export function stepCamera(by: 1 | -1): void {
  const { looking } = useCameras.getState();
  if (!looking) return;
  const { layer, index, round } = looking;
  void lookThroughCamera(layer, round[(round.indexOf(index) + by + round.length) % round.length], round);
}

export function stopLooking(): void {
  lastRequest++;
  useCameras.setState({ looking: undefined });
}

let question: AbortController | undefined;

export async function findPhotosOf(picked: Vec3, cloudId: string, layer: CameraLayer): Promise<void> {
  forgetPoint();
  const cloud = useDocument.getState().layers.find(({ id }) => id === cloudId);
  if (!cloud) return;
  question = new AbortController();
  const { signal } = question;
  let point = picked;
  useCameras.setState({ pointViews: { layer, cloudId, point } });
  // A point is drawn larger than it is, so the click may be well off the surface.
  await askTool(nearest, [cloud], { at: picked }, ({ report }) => {
    point = report.facts.point as Vec3;
  });
  // Given cameras that are in place, the tool has no move to report on every click.
  const placed = { ...layer, data: (await moveToCloud(layer, cloud))?.data ?? layer.data };
  if (signal.aborted) return;
  const isAnswered = await askTool(
    photosOfPoint,
    [cloud, placed],
    { at: point },
    ({ report: { facts } }) => {
      const answer = { indices: facts.indices as number[], hidden: facts.hidden as number };
      if (!signal.aborted) useCameras.setState({ pointViews: { layer, cloudId, point, answer } });
    },
    { isBackground: true, signal },
  );
  if (!isAnswered && !signal.aborted) forgetPoint();
}

export function forgetPoint(): void {
  question?.abort();
  useCameras.setState({ pointViews: undefined });
}
