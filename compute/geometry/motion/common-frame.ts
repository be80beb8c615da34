// Brings the inputs of one job into one frame.
import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { isSameSystem } from '../coordinate-system.ts';
import { type Frame, frameOfModel } from '../frame.ts';
import type { LayerData, Model } from '../layer.ts';
import { motionIntoFrame } from './conventions.ts';
import type { Similarity } from './similarity.ts';

export type NamedFrame = [name: string, frame: Frame];

/** Refuses frames that no change of units and up axis can bring together, naming both. */
export function checkReconcilable(frames: readonly NamedFrame[]): void {
  // NRRD and NIfTI put even a voxelized site in a patient's space, but no patient is measured in metres or feet.
  const placed = frames.filter(([, { crs, space, units }]) => crs ?? (units === 'mm' && space));
  for (const [name, { crs, space }] of placed.slice(1)) {
    const [firstName, first] = placed[0];
    if (crs && first.crs ? isSameSystem(crs, first.crs) : space === first.space) continue;
    throw new InputError(
      `${firstName} is in ${placeOf(first)}, but ${name} is in ${placeOf({ crs, space })}; they must share a coordinate system`,
    );
  }
}

function placeOf({ crs, space }: Pick<Frame, 'crs' | 'space'>): string {
  return crs?.name ?? `a patient's ${space} space`;
}

/** The frame of several models that become one: that of the first which knows its units, and any one's system. */
export function joinedFrame(job: Job, frames: readonly Frame[]): Frame {
  const frame = frameOfModel(frames.find(({ units }) => units !== 'unknown') ?? frames[0]);
  const crs = frames.find((other) => other.crs && !motionIntoFrame(other, frame))?.crs;
  if (crs && frames.some((other) => !other.crs))
    job.warn(`some of the layers state no coordinate system, and are taken to be in ${crs.name}`);
  return { ...frame, ...(crs && { crs }) };
}

/** What brings a model into the units and up axis of `frame`. Undefined where nothing changes. */
export function motionOfModel(model: Model, frame: Frame): Similarity | undefined {
  // Georeferenced cameras go by their own file's offset and system, once the cloud that they look at is known.
  return model.data.kind === 'cameras' && model.data.frame ? undefined : motionIntoFrame(model, frame);
}

export async function dataInFrame(job: Job, model: Model, frame: Frame): Promise<LayerData> {
  const motion = motionOfModel(model, frame);
  return motion ? (await import('./move-data.ts')).moveData(job, model.data, motion) : model.data;
}

/** The frame of a model once it has been moved off its place on the map. */
export function frameAfterMove(job: Job, model: Frame): Frame {
  const { crs, ...frame } = frameOfModel(model);
  if (crs) job.warn(`the moved layer is no longer in ${crs.name}, and states no coordinate system`);
  return frame;
}
