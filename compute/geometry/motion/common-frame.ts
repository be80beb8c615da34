// Brings the inputs of one job into one frame.
import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { heightUnitOf } from '../coordinate-system.ts';
import { type Frame, frameOfModel, unitsOfLength, unitsOfSystem } from '../frame.ts';
import type { LayerData, Model } from '../layer.ts';
import { isSameSystem } from '../same-system.ts';
import { motionIntoFrame } from './conventions.ts';
import { moveData } from './move-data.ts';
import { isMirroring, type Similarity } from './similarity.ts';

export type NamedFrame = [name: string, frame: Frame];

/** Refuses frames that no change of units and up axis can bring together, naming both. */
export function checkReconcilable(frames: readonly NamedFrame[]): void {
  // NRRD and NIfTI put even a voxelized site in a patient's space, but no patient is measured in metres or feet.
  const placed = frames.filter(([, { crs, space, units }]) => crs ?? (units === 'mm' && space));
  for (const [name, { crs, space }] of placed.slice(1)) {
    const [firstName, first] = placed[0];
    if (crs && first.crs ? isSameSystem(crs, first.crs) : space === first.space) continue;
    throw new InputError(
      `${firstName} is in ${placeOf(first)}, but ${name} is in ${placeOf({ crs, space })}; they must share a coordinate system${crs && first.crs ? ', and Reproject converts one' : ''}`,
    );
  }
}

function placeOf({ crs, space }: Pick<Frame, 'crs' | 'space'>): string {
  if (!crs) return `a patient's ${space} space`;
  const [units, heights] = [unitsOfSystem(crs), unitsOfLength(heightUnitOf(crs))];
  if (heights !== units && units !== 'unknown') return `${crs.name} (${units}, with heights in ${heights})`;
  return units === 'unknown' || (units === 'm' && crs.epsg) ? crs.name : `${crs.name} (${units})`;
}

/** The frame of several models that become one: that of the first which knows its units, and any one's system. */
export function joinedFrame(job: Job, frames: readonly Frame[]): Frame {
  const frame = frameOfModel(frames.find(({ units }) => units !== 'unknown') ?? frames[0]);
  const systems = frames.flatMap((other) => (other.crs && !motionIntoFrame(other, frame) ? other.crs : []));
  const crs = systems.find(({ verticalEpsg }) => verticalEpsg) ?? systems.at(0);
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
  return motion ? moveData(job, model.data, motion) : model.data;
}

/** A survey's corrections are far smaller than this, and any change of units is far larger. */
const MAX_CHANGE_OF_SCALE = 0.01;

/** A move or a turn corrects a model's place on its map. A mirror or a change of scale takes it off the map. */
export function frameAfterMove(job: Job, model: Frame, motion: Similarity): Frame {
  if (isMirroring(motion)) return withoutSystem(job, model, 'mirrored');
  return Math.abs(motion.scale - 1) <= MAX_CHANGE_OF_SCALE + 1e-12 ? frameOfModel(model) : withoutSystem(job, model);
}

export function withoutSystem(job: Job, model: Frame, how = 'scaled'): Frame {
  const { crs, ...frame } = frameOfModel(model);
  if (crs) job.warn(`the ${how} layer is no longer in ${crs.name}, and states no coordinate system`);
  return frame;
}
