import type { StageProfile } from '../core/stage-clock.ts';
import { counted, listed } from '../core/wording.ts';
import type { Attribute } from './attribute.ts';
import { type Bounds, boundsOfPoints } from './bounds.ts';
import type { CameraData } from './camera.ts';
import type { CloudData } from './cloud/cloud.ts';
import { type CurveData, curveReport } from './curves.ts';
import type { Frame } from './frame.ts';
import { texturesOf } from './material.ts';
import type { MeshData } from './mesh.ts';
import type { Report } from './report.ts';
import { sparseReport } from './sparse-model.ts';
import { type VoxelData, voxelReport } from './voxel-grid.ts';

/** Immutable, and plain JSON: the bulk is in the store. */
export type LayerData = MeshData | CloudData | VoxelData | CameraData | CurveData;
export type LayerKind = LayerData['kind'];
export type DataOfKind<Kind extends LayerKind> = Extract<LayerData, { kind: Kind }>;

/** Data with its meaning in space. */
export interface Model extends Frame {
  data: LayerData;
}

export type ParameterValue = number | boolean | string | number[];
export type ParameterValues = Record<string, ParameterValue>;

export interface RunRecord {
  backend: 'gpu' | 'cpu';
  /** Null on the CPU. */
  adapter: string | null;
  computeMs: number;
  stagesMs: Record<string, number>;
  /** These two are of the GPU path: each stage's time by where it went, and each kernel's on the device's own clock. */
  profile?: Record<string, StageProfile>;
  kernelsMs?: Record<string, number>;
  facts: Report;
}

/** How a layer was made. */
export type Provenance =
  | {
      type: 'file';
      path: string;
      tiles?: string[];
      /** Of a cloud's files as they were read, so that a project can link to them. */
      fingerprint?: string;
      /** Of a CAD model's triangles, if it was not the default. */
      tolerance?: number;
    }
  | { type: 'sample'; sample: string }
  | {
      type: 'tool';
      tool: string;
      inputs: Record<string, string>;
      parameters: ParameterValues;
      report: RunRecord;
      /** Its suffix, if it is one of the tool's further results. */
      extra?: string;
      /** Why it could not be made again when an earlier step changed. Its data is then from before. */
      problem?: string;
    };

export interface Layer extends Model {
  id: string;
  name: string;
  visible: boolean;
  /** The attribute that colours it; absent for plain shading, or height on a cloud. */
  colorBy?: string;
  /** Further settings of how it is drawn, such as its opacity or a slice's place. */
  style?: ParameterValues;
  /** Where a camera set's photos are, for looking through its cameras. */
  photoFolder?: string;
  made: Provenance;
}

export const KIND_NAMES: Record<LayerKind, string> = {
  mesh: 'a mesh',
  cloud: 'a point cloud',
  voxels: 'a voxel grid',
  cameras: 'a camera set',
  curves: 'a curve graph',
};

export function kindsInWords(kinds: readonly LayerKind[]): string {
  return listed(
    kinds.map((kind) => KIND_NAMES[kind]),
    'or',
  );
}

export function boundsOf(data: LayerData): Bounds | null {
  return data.kind === 'cameras' ? boundsOfPoints(data.cameras.flatMap(({ centre }) => centre)) : data.bounds;
}

export function attributesOf(data: LayerData): Attribute[] {
  return ('attributes' in data && data.attributes) || [];
}

/** "871,414 triangles" */
export function sizeInWords(data: LayerData): string {
  switch (data.kind) {
    case 'mesh':
      return counted(data.triangleCount, 'triangle');
    case 'cloud':
      return counted(data.pointCount, 'point');
    case 'voxels':
      return counted(data.voxelCount, 'voxel');
    case 'cameras':
      return counted(data.cameras.length, 'camera');
    case 'curves':
      return counted(data.nodeCount, 'node');
  }
}

export function reportOf(data: LayerData): Report {
  const bounds = boundsOf(data);
  const attributes = attributesOf(data).map(({ name }) => name);
  const extent = { min: bounds?.min ?? null, max: bounds?.max ?? null };
  switch (data.kind) {
    case 'mesh':
      return {
        kind: data.kind,
        triangles: data.triangleCount,
        vertices: data.vertexCount,
        ...extent,
        attributes,
        materials: data.materials?.length ?? 0,
        textures: texturesOf(data.materials).length,
      };
    case 'cloud':
      return { kind: data.kind, points: data.pointCount, chunks: data.chunks.length, ...extent, attributes };
    case 'voxels':
      return { kind: data.kind, ...voxelReport(data), ...extent, attributes };
    case 'curves':
      return { kind: data.kind, ...curveReport(data), ...extent, attributes };
    case 'cameras':
      return {
        kind: data.kind,
        cameras: data.cameras.length,
        lenses: data.lenses.length,
        ...sparseReport(data.sparseModels),
        ...extent,
      };
  }
}
