import type { Job } from '../core/job.ts';
import type { LayerData } from '../geometry/layer.ts';
import type { ByteSink, ByteSource, Outputs } from './io/files.ts';

export type Reader = (job: Job, source: ByteSource) => Promise<LayerData>;

export interface WriteOptions {
  /** Asks for the text form of a format that has two. */
  text?: boolean;
}

export interface Destination extends WriteOptions {
  path: string;
  sink: ByteSink;
  /** For a format that spans several files. */
  outputs: Outputs;
}

export type Writer<Data extends LayerData> = (job: Job, data: Data, destination: Destination) => Promise<void>;
