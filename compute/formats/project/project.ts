import type { Layer, ParameterValues, UpAxis } from '../../geometry/layer.ts';
import type { Vec3 } from '../../geometry/vector.ts';

export const PROJECT_EXTENSION = 'mwproj';
export const PROJECT_FORMAT = 'meshwright-project';
export const PROJECT_VERSION = 1;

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
  viewpoint?: Viewpoint;
  /** The editor's view and compute settings, by name. */
  settings?: ParameterValues;
}
