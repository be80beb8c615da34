import type { UpAxis } from '../../geometry/frame.ts';
import type { Layer, ParameterValues } from '../../geometry/layer.ts';
import type { DeletedLayer } from '../../geometry/layer-record.ts';
import type { Vec3 } from '../../geometry/vector.ts';

export const PROJECT_EXTENSION = 'mwproj';
export const PROJECT_FORMAT = 'meshwright-project';
export const PROJECT_VERSION = 2;

export const MANIFEST_ENTRY = 'manifest.json';
export const BLOB_FOLDER = 'blobs/';

/** Where the viewport looks from and at, in absolute coordinates. */
export interface Viewpoint {
  eye: Vec3;
  target: Vec3;
  up: UpAxis;
}

export interface Project {
  layers: Layer[];
  /** The deleted layers that `layers` were made from. */
  deleted?: DeletedLayer[];
  viewpoint?: Viewpoint;
  /** The editor's view and compute settings, by name. */
  settings?: ParameterValues;
}

/** A cloud that a project takes from the files that it was imported from, in place of holding its arrays. */
export interface Link {
  layerId: string;
  /** From the project's folder, with forward slashes. */
  paths: string[];
  /** Of the order of its points, which other layers' columns rely on. */
  order: string;
}

export interface OpenedProject extends Project {
  /** Why each layer that could not be opened is absent. */
  losses?: string[];
  /** The names of linked files that were not found. */
  missingFiles?: string[];
}

export function manifestText(content: Project & { links?: Link[] }): string {
  // The format's key for a layer's style is `look`.
  const layers = content.layers.map(({ style, ...layer }) => ({ ...layer, look: style }));
  return JSON.stringify({ format: PROJECT_FORMAT, version: PROJECT_VERSION, ...content, layers });
}
