import type { LayerKind } from '../geometry/layer.ts';
import { CAMERA_PATH_FORMATS } from './families/camera-paths.ts';
import { CAMERA_FORMATS } from './families/cameras.ts';
import { CLOUD_FORMATS } from './families/clouds.ts';
import { CURVE_FORMATS } from './families/curves.ts';
import { MESH_FORMATS } from './families/meshes.ts';
import { VOXEL_FORMATS } from './families/voxels.ts';
import type { Format } from './format.ts';
import { extensionOf, withoutGzipExtension } from './io/paths.ts';

/** An extension may have an entry in several families, each with writers for its own kind. */
export const FORMATS: Format[] = [
  ...MESH_FORMATS,
  ...CAMERA_FORMATS,
  ...VOXEL_FORMATS,
  ...CURVE_FORMATS,
  ...CLOUD_FORMATS,
  ...CAMERA_PATH_FORMATS,
];

export function formatsThatWrite(kind: LayerKind): Format[] {
  return FORMATS.filter(({ writers }) => writers[kind]);
}

export function extensionsOf({ extension, aliases = [] }: Format): string[] {
  return [extension, ...aliases];
}

/** Whether a file's name is that of a model whose surfaces are cut into triangles on reading. */
export function isCadFile(path: string): boolean {
  return FORMATS.some(
    (format) => format.isTessellated && extensionsOf(format).includes(extensionOf(withoutGzipExtension(path))),
  );
}
