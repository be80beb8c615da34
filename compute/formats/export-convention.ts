import type { Job } from '../core/job.ts';
import { frameOfModel, heightFactorOf } from '../geometry/frame.ts';
import type { Model } from '../geometry/layer.ts';
import { withoutSystem } from '../geometry/motion/common-frame.ts';
import { type Convention, motionBetween } from '../geometry/motion/conventions.ts';
import { moveData } from '../geometry/motion/move-data.ts';
import { outputFormat } from './write-model.ts';

/** What a model is best written as in this file. Undefined where its format expects nothing. */
export function expectedConvention({ data, crs }: Pick<Model, 'data' | 'crs'>, path: string): Convention | undefined {
  // A cloud on a map stays in its map's units, which the file then names.
  if (data.kind === 'cloud') return crs ? undefined : outputFormat(data.kind, path).expects;
  return data.kind === 'mesh' || data.kind === 'cameras' ? outputFormat(data.kind, path).expects : undefined;
}

export interface WantedConvention extends Convention {
  /** Whether heights that have a unit of their own are converted even if x and y need not be. */
  isForEveryAxis?: boolean;
}

/** The model scaled and turned to other units and another up axis. */
export async function inConvention(job: Job, given: Model, wanted: WantedConvention): Promise<Model> {
  const evensHeights = heightFactorOf(given) !== 1 && (wanted.isForEveryAxis || motionBetween(given, wanted));
  const model = evensHeights ? await (await import('./georeference/height-units.ts')).inOneUnit(job, given) : given;
  const motion = motionBetween(model, wanted);
  if (!motion) return model;
  const units = model.units === 'unknown' || wanted.units === 'unknown' ? model.units : wanted.units;
  const frame = units === model.units ? frameOfModel(model) : withoutSystem(job, model);
  return { ...frame, data: await moveData(job, model.data, motion), units, up: wanted.up };
}
