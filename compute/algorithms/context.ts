import type { Job } from '../core/job.ts';
import type { StageClock } from '../core/stage-clock.ts';
import type { BlobRef } from '../core/store.ts';
import type { Frame } from '../geometry/frame.ts';
import type { LayerData } from '../geometry/layer.ts';
import type { Plot } from '../geometry/plot.ts';
import type { Report } from '../geometry/report.ts';
import type { GpuSession } from '../gpu/session.ts';

/** Where an algorithm runs, and the frame that all its inputs are in. */
export interface ComputeContext extends Frame {
  job: Job;
  clock: StageClock;
  /** Undefined on the CPU path. */
  gpu: GpuSession | undefined;
  /** Where heights were brought to the unit of x and y: the length of their own unit. */
  heightUnit?: number;
}

/** What an algorithm made, and what it measured on the way. */
export interface Computed<Data extends LayerData = LayerData> {
  data: Data;
  /** Results beyond those that describe `data`. */
  report: Report;
  plots?: Plot[];
  /** Further results, such as coarser levels of detail. Each suffix goes into a layer's or a file's name. */
  extras?: { suffix: string; data: LayerData; isShown?: boolean }[];
}

/** A finished file, such as a depth map. Its name has no folder in it. */
export interface SideFile {
  name: string;
  content: BlobRef;
}
