import type { Job } from '../core/job.ts';
import type { PointOrder } from '../geometry/cloud/cloud.ts';
import type { Frame, Units, UpAxis } from '../geometry/frame.ts';
import type { DataOfKind, LayerData, LayerKind } from '../geometry/layer.ts';
import type { Convention } from '../geometry/motion/conventions.ts';
import type { ByteSink, ByteSource, FileSystem, Outputs } from './io/files.ts';

export interface ReadOptions {
  /** How far triangles may lie from a CAD model's surfaces, in the file's units. By default it follows the size. */
  tolerance?: number;
  /** Where else a mesh's textures may be. The user gives it, since a model may not lead far from its own folder. */
  textureFolder?: string;
  /** A reconstruction's points and keypoints are passed over, where its cameras will not be written again. */
  posesOnly?: boolean;
  /** Of a cloud. A reader may index it all the same. */
  pointOrder?: PointOrder;
  /** Which series of a DICOM folder to read, by the key that the list of them gives. */
  series?: string;
}

/** Where a model's file lies, for a format that names other files. */
export interface Place extends ReadOptions {
  files: FileSystem;
  path: string;
  /** Further files that were named with `path`, as parts of the one model. */
  others?: readonly string[];
  /** The kinds that the caller can use, for a file that holds more than one. */
  wanted?: readonly LayerKind[];
}

/** Data with what its own file says of it. */
export interface Reading extends Partial<Frame> {
  data: LayerData;
  /** Another kind that the file gives when it is `wanted`, as a reconstruction gives its points. */
  alsoHolds?: LayerKind;
  /** Of a patient's scan, whose path may name the patient: what to call it instead, and which series it is. */
  scan?: { name: string; series: string };
}

export type Reader = (job: Job, source: ByteSource, place: Place) => Promise<LayerData | Reading>;

/** Reads about `wanted` points from all over a file, in a time that does not grow with it. Undefined if it cannot. */
export type Previewer = (
  job: Job,
  source: ByteSource,
  wanted: number,
  place: Place,
) => Promise<LayerData | Reading | undefined>;

/** The frame is the data's own, for a format that records one. */
export interface WriteOptions extends Partial<Frame> {
  /** Asks for the text form of a format that has two. */
  text?: boolean;
  /** Textures with a longer side, in pixels, are shrunk to it. */
  maxTextureSize?: number;
  /** Asks for meshopt compression of glTF geometry. */
  compress?: boolean;
  /** PLY's colours have 8 bits, as other programs expect. 16 keeps deeper ones as they are. */
  colorBits?: 8 | 16;
}

export interface Destination extends WriteOptions {
  path: string;
  sink: ByteSink;
  /** For a format that spans several files. */
  outputs: Outputs;
}

export type Writer<Data extends LayerData> = (job: Job, data: Data, destination: Destination) => Promise<void>;

/** All that the rest of the program knows of a format. Each lies in its folder's descriptor.ts. */
export interface Format {
  name: string;
  extension: string;
  /** Further extensions that are read, and written, as this format. */
  aliases?: string[];
  /** The installers offer Meshwright for the files of a format that has a media type. */
  mediaType?: string;
  /** The axis that is usually up in this format's meshes. Clouds are taken as z up. */
  up: UpAxis;
  /** For a format that lays down its units. Its up axis then holds for clouds too. */
  units?: Units;
  /** What the programs that open it take a mesh's coordinates to mean. */
  expects?: Convention;
  /** The kinds whose coordinate system the writer records. Any other kind gets a .prj file beside it. */
  holdsCrsOf?: LayerKind[];
  /** Whether a cloud's comments may hold its coordinate system and units. */
  hasCloudNotes?: boolean;
  /** By extension. A folder's tiles are its files of the lowest rank: the rest are notes, or other exports. */
  tileRanks?: Record<string, number>;
  /** Whether the writer heeds `compress`. */
  canCompress?: boolean;
  /** Whether the reader heeds `tolerance`. */
  isTessellated?: boolean;
  /** Whether a file is a zip archive, whose first bytes need not tell it from any other. */
  isZip?: boolean;
  /** Whether a file's first bytes and size show it to be this format, whatever its name. */
  recognises?: (head: Uint8Array, size: number) => boolean;
  /** Readers and writers load on first use, to keep start-up short. */
  reader?: () => Promise<Reader>;
  previewer?: () => Promise<Previewer>;
  /** For a model that is a folder of files: reads the one that `place.path` is or belongs to, if any. */
  readFolder?: (job: Job, place: Place) => Promise<Reading | undefined>;
  writers: { [Kind in LayerKind]?: () => Promise<Writer<DataOfKind<Kind>>> };
}
