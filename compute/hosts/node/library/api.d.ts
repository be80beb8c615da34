// The library's public types. The build ships this file with `Tools` filled in, so it must import nothing.

/** Starts a session. Its models are kept in a scratch folder until it is closed. */
export function createSession(options?: SessionOptions): Session;
export const tools: readonly ToolInfo[];
export const formats: readonly FormatInfo[];

export interface SessionOptions {
  /** Where tools compute. `auto`, the default, takes the CPU if there is no good WebGPU adapter. */
  backend?: 'auto' | 'gpu' | 'cpu';
  /** A tool's budget for working buffers. */
  memoryMb?: number;
}

/** Calls may overlap; they are carried out one at a time, in order. */
export interface ProjectLayer {
  name: string;
  model: Model;
  /** Whether the editor shows it. */
  visible?: boolean;
}

export interface Session {
  /** Opens a file, a folder of slices, tiles or cameras, or a list of the tiles of one cloud. */
  open<K extends Kind = Kind>(path: string | readonly string[], options?: OpenOptions<K>): Promise<ModelOf<K>>;
  /** `options` holds the tool's parameters and its further inputs. No input is changed. */
  run<Name extends keyof Tools, Input extends Model>(
    tool: Name,
    input: Input | readonly Input[],
    options?: Tools[Name]['options'],
    control?: Control,
  ): Promise<Result<Tools[Name] extends { output: infer Output extends Model } ? Output : Input>>;
  /** A project's layers, in order. `warnings` names any that could not be opened. */
  openProject(path: string, control?: Control): Promise<{ layers: ProjectLayer[]; warnings: string[] }>;
  /** Writes a project for the editor, with the steps that made each layer. It replaces an existing file. */
  saveProject(path: string, layers: readonly ProjectLayer[], control?: Control): Promise<void>;
  /** Waits for calls already made, then frees the device and the scratch folder. */
  close(): Promise<void>;
}

export interface Control {
  signal?: AbortSignal;
  /** `fraction` runs from 0 to 1 within each stage. */
  onProgress?: (progress: { stage: string; fraction: number }) => void;
}

export interface OpenOptions<K extends Kind = Kind> extends Control {
  /** The kind to take from a file that holds several. A file without it is refused. */
  kind?: K;
  /** What the coordinates mean, in place of what the file or its format says. */
  units?: Units;
  up?: UpAxis;
  /** Where else a mesh's textures may be. */
  textureFolder?: string;
  /** Which series of a DICOM folder to read. A folder with several is refused with the list of them. */
  series?: number | string;
}

export interface SaveOptions extends Control {
  /** Write PLY or STL as text. */
  text?: boolean;
  /** PLY's colours have 8 bits by default. 16 keeps deeper ones as they are. */
  colorBits?: 8 | 16;
  /** Compress GLB or glTF geometry with meshopt. */
  compress?: boolean;
  /** Shrink textures that have a longer side, in pixels. */
  maxTextureSize?: number;
  toUnits?: Exclude<Units, 'unknown'>;
  toUp?: UpAxis;
  /** Do not convert known units to those that GLB, STL or 3MF expect. */
  keepCoordinates?: boolean;
}

export interface Result<Output extends Model = Model> {
  /** The first input, for a tool that only answers a question. */
  model: Output;
  /** Further results, such as coarser levels of detail, by the suffix that the command gives their files. */
  extras: Record<string, Model>;
  facts: Facts;
  warnings: string[];
  backend: 'gpu' | 'cpu';
  /** Null on the CPU. */
  adapter: string | null;
  computeMs: number;
  /** Writes one HTML page of the figures, with pictures, inputs and settings. A file of that name is replaced. */
  saveReport(path: string, control?: Control): Promise<void>;
}

export type Kind = 'mesh' | 'cloud' | 'voxels' | 'curves' | 'cameras' | 'raster';
export type Model = Mesh | Cloud | Voxels | Curves | Cameras | Raster;
export type ModelOf<K extends Kind> = Extract<Model, { kind: K }>;
export type Units = 'unknown' | 'mm' | 'cm' | 'm' | 'in' | 'ft' | 'us-ft';
export type UpAxis = 'y' | 'z';
export type Vec3 = readonly [number, number, number];
/** Named as in the command's `--json`. */
export type Facts = Record<string, number | string | boolean | null | number[] | string[]>;
export type NumberArray =
  Int8Array | Uint8Array | Int16Array | Uint16Array | Int32Array | Uint32Array | Float32Array | Float64Array;

/** A run of vertices, triangles, points, nodes or edges, of a grid's layers along z, or of a raster's rows. It stops at the last one. */
export interface Range {
  first?: number;
  count?: number;
}

interface AnyModel {
  readonly units: Units;
  readonly up: UpAxis;
  /** Its coordinate system, with the EPSG code of the horizontal one. */
  readonly crs: { readonly name: string; readonly epsg: number | null } | null;
  /** Null if it is empty. */
  readonly bounds: { readonly min: Vec3; readonly max: Vec3 } | null;
  /** From reading its file. */
  readonly warnings: readonly string[];
  /** Writes the format that the extension names. A file of that name is replaced, but only by a whole one. */
  save(path: string, options?: SaveOptions): Promise<{ warnings: string[] }>;
}

interface WithAttributes extends AnyModel {
  readonly attributes: readonly { readonly name: string; readonly components: number }[];
  /** `components` numbers for each vertex, point or node, or for each voxel in the order of `mask`. */
  attribute(name: string, range?: Range): Promise<NumberArray>;
}

interface WithPositions extends WithAttributes {
  /** Absolute x, y, z. */
  positions(range?: Range): Promise<Float64Array>;
}

export interface Mesh extends WithPositions {
  readonly kind: 'mesh';
  readonly vertexCount: number;
  readonly triangleCount: number;
  /** Three vertex indices for each. */
  triangles(range?: Range): Promise<Uint32Array>;
}

/** Its points are sorted in space. */
export interface Cloud extends WithPositions {
  readonly kind: 'cloud';
  readonly pointCount: number;
  /** Each point's place in the file that it came from. */
  sourceIndices(range?: Range): Promise<Uint32Array>;
}

export interface Voxels extends WithAttributes {
  readonly kind: 'voxels';
  /** How many are set. */
  readonly voxelCount: number;
  readonly dims: Vec3;
  /** The low corner of voxel 0, 0, 0. */
  readonly origin: Vec3;
  readonly voxelSize: Vec3;
  /** The directions of the grid's x, y and z. */
  readonly axes: readonly [Vec3, Vec3, Vec3];
  /** Element `x + dims[0] * (y + dims[1] * z)` is 1 where that voxel is set. */
  mask(range?: Range): Promise<Uint8Array>;
}

export interface Curves extends WithPositions {
  readonly kind: 'curves';
  readonly nodeCount: number;
  readonly edgeCount: number;
  /** Two node indices for each. */
  edges(range?: Range): Promise<Uint32Array>;
}

export interface Cameras extends AnyModel {
  readonly kind: 'cameras';
  readonly cameras: readonly {
    readonly name: string;
    readonly centre: Vec3;
    /** The camera's right, down and forward directions. */
    readonly rotation: readonly [Vec3, Vec3, Vec3];
  }[];
}

/**
 * Its attributes are its bands, row by row from the top: NaN where there is no data, and for `color` red, green, blue
 * and opacity bytes.
 */
export interface Raster extends WithAttributes {
  readonly kind: 'raster';
  /** Columns and rows. */
  readonly dims: readonly [number, number];
  /** The top left corner, along the first two axes. */
  readonly corner: readonly [number, number];
  readonly cellSize: readonly [number, number];
  /** To the image's right, to its top, and along its heights. Those of a map are x, y and z. */
  readonly axes: readonly [Vec3, Vec3, Vec3];
}

export interface ToolInfo {
  name: string;
  summary: string;
  inputs: { name: string; help: string; kinds: Kind[]; isOptional: boolean; isRepeated: boolean }[];
  parameters: ParameterInfo[];
  /** `input` is the first input's kind, and `varies` one that depends on the parameters. */
  output: Kind | 'input' | 'varies';
}

export interface ParameterInfo {
  name: string;
  help: string;
  type: 'number' | 'number[]' | 'boolean' | 'string';
  /** The values that it takes, in words. */
  accepts: string;
  choices?: string[];
  default?: number | number[] | boolean | string;
  isRequired: boolean;
}

export interface FormatInfo {
  name: string;
  /** Without the dot. */
  extensions: string[];
  isRead: boolean;
  writes: Kind[];
}

/** Each tool's options, and its `output` where that is not of the first input's kind. */
export interface Tools {
  [tool: string]: { options: Record<string, unknown> };
}
