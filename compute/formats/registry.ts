import type { LayerKind } from '../geometry/layer.ts';
import { THREE_MF } from './3mf/descriptor.ts';
import { BINVOX } from './binvox/descriptor.ts';
import { IGES, STEP } from './cad/descriptor.ts';
import { GLB_ANIMATION, GLTF_ANIMATION, POSE_CSV } from './camera-paths/descriptor.ts';
import { COLMAP, COLMAP_BINARY } from './colmap/descriptor.ts';
import { COPC } from './copc/descriptor.ts';
import { BRANCH_CSV, CURVE_JSON, NODE_CSV } from './curves/descriptor.ts';
import { DICOM } from './dicom/descriptor.ts';
import { DXF } from './dxf/descriptor.ts';
import { E57 } from './e57/descriptor.ts';
import type { Format } from './format.ts';
import { GEOJSON } from './geojson/descriptor.ts';
import { GEOTIFF } from './geotiff/descriptor.ts';
import { GLB, GLTF } from './gltf/descriptor.ts';
import { extensionOf, withoutGzipExtension } from './io/paths.ts';
import { LAS } from './las/descriptor.ts';
import { LAZ } from './laz/descriptor.ts';
import { FIDUCIAL_CSV, MARKUPS } from './markups/descriptor.ts';
import { METAIMAGE } from './metaimage/descriptor.ts';
import { METASHAPE } from './metashape/descriptor.ts';
import { NIFTI } from './nifti/descriptor.ts';
import { NRRD } from './nrrd/descriptor.ts';
import { OBJ, OBJ_POLYLINES } from './obj/descriptor.ts';
import { OFF } from './off/descriptor.ts';
import { OPENSFM } from './opensfm/descriptor.ts';
import { PCD } from './pcd/descriptor.ts';
import { PIX4D } from './pix4d/descriptor.ts';
import { PLY } from './ply/descriptor.ts';
import { PTX } from './ptx/descriptor.ts';
import { PNG_SLICES } from './slices/descriptor.ts';
import { STL } from './stl/descriptor.ts';
import { SVG } from './svg/descriptor.ts';
import { SWC } from './swc/descriptor.ts';
import { MAGICAVOXEL } from './vox/descriptor.ts';
import { VTK, VTP } from './vtk/descriptor.ts';
import { CSV, PTS, XYZ } from './xyz/descriptor.ts';

/**
 * Every format. Where two could take a file the earlier does, so "copc.laz" comes before "laz" and "nodes.csv" before
 * "csv". The first format that writes a kind is that kind's default.
 */
export const FORMATS: readonly Format[] = [
  PLY,
  STL,
  OBJ,
  GLB,
  GLTF,
  THREE_MF,
  OFF,
  STEP,
  IGES,
  COLMAP,
  COLMAP_BINARY,
  OPENSFM,
  PIX4D,
  METASHAPE,
  DICOM,
  BINVOX,
  NRRD,
  NIFTI,
  METAIMAGE,
  MAGICAVOXEL,
  PNG_SLICES,
  OBJ_POLYLINES,
  SWC,
  VTK,
  VTP,
  MARKUPS,
  FIDUCIAL_CSV,
  CURVE_JSON,
  NODE_CSV,
  BRANCH_CSV,
  DXF,
  GEOJSON,
  SVG,
  GEOTIFF,
  LAS,
  COPC,
  LAZ,
  E57,
  PTX,
  PCD,
  XYZ,
  CSV,
  PTS,
  GLB_ANIMATION,
  GLTF_ANIMATION,
  POSE_CSV,
];

export const READABLE_FORMATS: readonly Format[] = FORMATS.filter(({ reader, readFolder }) => reader ?? readFolder);

/** The first is the default. A patient's grid needs one that keeps its axes, its voxels' sides and its space. */
export function formatsThatWrite(kind: LayerKind, isAnatomical = false): Format[] {
  const formats = FORMATS.filter(({ writers }) => writers[kind]);
  return isAnatomical && formats.includes(NRRD) ? [...new Set([NRRD, ...formats])] : formats;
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
