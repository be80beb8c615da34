// Nagy's set-up: an angle of π/2, an object of radius 5 and a step of 0.1.

import { loadSubject } from '../../compute/algorithms/solid-angle/meter.ts';
import type { Job } from '../../compute/core/job.ts';
import { readModel } from '../../compute/formats/read-model.ts';
import type { MeshData } from '../../compute/geometry/mesh.ts';
import { nodeFiles } from '../../compute/hosts/node/file-system.ts';
import { toolNamed } from '../../compute/tools/registry.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import type { Summary } from './command.ts';

export const PAPER_ANGLE = Math.PI / 2;
const PAPER_RADIUS = 5;
/** A whole grid takes minutes on a software adapter, so one of this many times the step is timed. */
export const COARSER = 4;

/** `unit` is the length in the mesh that the paper would call one. */
export async function reducedScan(job: Job, path: string, faces: number): Promise<{ mesh: MeshData; unit: number }> {
  const scan = (await readModel(job, nodeFiles, path)).data;
  const mesh = (await runTool(job, toolNamed('decimate'), { mesh: scan }, { triangles: faces, shapeOnly: true }))
    .data as MeshData;
  return { mesh, unit: (await loadSubject(job, mesh)).radius / PAPER_RADIUS };
}

/** At the coarse grid's rate, for the places in the search's ball alone. Refining the surface would add a little. */
export function wholeGridMs(coarseMs: number, { evaluations, searchRadius, step }: Summary): number {
  return (coarseMs / evaluations) * (4 / 3) * Math.PI * ((COARSER * searchRadius) / step) ** 3;
}
