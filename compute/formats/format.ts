import type { Job } from '../core/job.ts';
import type { LayerData } from '../geometry/layer.ts';
import type { ByteSink, ByteSource, FileSystem, Outputs } from './io/files.ts';

/** Where a model's file lies, for a format that names other files. */
export interface Place {
  files: FileSystem;
  path: string;
}

export type Reader = (job: Job, source: ByteSource, place: Place) => Promise<LayerData>;

export interface WriteOptions {
  /** Asks for the text form of a format that has two. */
  text?: boolean;
  /** Textures with a longer side, in pixels, are shrunk to it. */
  maxTextureSize?: number;
  /** Asks for meshopt compression of glTF geometry. */
  compress?: boolean;
}

export interface Destination extends WriteOptions {
  path: string;
  sink: ByteSink;
  /** For a format that spans several files. */
  outputs: Outputs;
}

export type Writer<Data extends LayerData> = (job: Job, data: Data, destination: Destination) => Promise<void>;
