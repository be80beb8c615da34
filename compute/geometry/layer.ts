import type { Job } from '../core/job.ts';
import type { StageProfile } from '../core/stage-clock.ts';
import { counted, listed } from '../core/wording.ts';
import type { Attribute } from './attribute.ts';
import type { Bounds } from './bounds.ts';
import type { CameraData } from './camera.ts';
import type { CloudData } from './cloud/cloud.ts';
import type { CurveData } from './curves.ts';
import { type Extent, extentOfBounds } from './extent.ts';
import type { Frame } from './frame.ts';
import { KINDS, kindOf } from './kinds.ts';
import type { MeshData } from './mesh.ts';
import type { Plot } from './plot.ts';
import type { RasterData } from './raster/raster.ts';
import type { Report } from './report.ts';
import type { VoxelData, VoxelMaterial } from './voxel-grid.ts';

/** Immutable, and plain JSON: the bulk is in the store. */
export type LayerData = MeshData | CloudData | VoxelData | CameraData | CurveData | RasterData;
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
  plots?: Plot[];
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
      /** Of a DICOM scan. Its paths may name the patient, so they stay out of projects, recipes and reports. */
      series?: string;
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

export function kindsInWords(kinds: readonly LayerKind[]): string {
  return listed(
    kinds.map((kind) => KINDS[kind].name),
    'or',
  );
}

export function boundsOf(data: LayerData): Bounds | null {
  return kindOf(data).bounds(data);
}

export function attributesOf(data: LayerData): Attribute[] {
  return ('attributes' in data && data.attributes) || [];
}

/** The names and colours that a grid gives its labels. */
export function labelsOf(data: LayerData): VoxelMaterial[] | undefined {
  return kindOf(data).labels?.(data);
}

/** "871,414 triangles" */
export function sizeInWords(data: LayerData): string {
  return counted(...kindOf(data).size(data));
}

export function reportOf(data: LayerData): Report {
  const { min = null, max = null } = boundsOf(data) ?? {};
  const attributes = attributesOf(data).map(({ name }) => name);
  return { kind: data.kind, ...kindOf(data).report(data), min, max, ...(data.kind !== 'cameras' && { attributes }) };
}

/** Reads a mesh once, or a cloud's positions twice. Other kinds are taken by their bounds. */
export async function measureExtent(job: Job, data: LayerData): Promise<Extent> {
  return kindOf(data).extent?.(job, data) ?? extentOfBounds(boundsOf(data));
}
