import type { NamedModel } from '../../../resources/samples/catalogue.ts';
import type { Probed } from '../../algorithms/spatial/probe.ts';
import type { Failure } from '../../core/errors.ts';
import type { Progress } from '../../core/job.ts';
import type { LoopCall, LoopResults, TaskCall } from '../../core/pool.ts';
import type { DisplayCopy, DisplayStyle } from '../../display/display-copy.ts';
import type { ReportContent } from '../../display/report/report-page.ts';
import type { SeriesListing } from '../../formats/dicom/list-series.ts';
import type { ReadOptions, WriteOptions } from '../../formats/format.ts';
import type { OpenedProject, Project } from '../../formats/project/project.ts';
import type { LayerData, Model, ParameterValues, Provenance } from '../../geometry/layer.ts';
import type { Convention } from '../../geometry/motion/conventions.ts';
import type { Vec3 } from '../../geometry/vector.ts';
import type { AdapterSummary, BackendChoice } from '../../gpu/device.ts';
import type { Measures, SideFiles } from '../../tools/declaration.ts';
import type { BatchOutcome } from '../../tools/recipes/recipe.ts';
import type { ToolResult } from '../../tools/run-tool.ts';

export interface ImportedModel extends NamedModel {
  made?: Provenance;
}

/** Each kind of desktop job: what it is given, and what it returns. Bulk data stays in the store. */
interface JobKinds {
  /** With `tiles`, those files and `path` open as one cloud. */
  import: [{ path: string; tiles?: string[] } & ReadOptions, ImportedModel[]];
  /** A few of its points to show meanwhile, if the import will take long. */
  preview: [{ path: string; tiles?: string[] }, Model | null];
  listSeries: [{ path: string; tiles?: string[] }, SeriesListing];
  sample: [{ sample: string }, NamedModel[]];
  export: [{ model: Model; path: string; options?: WriteOptions; convention?: Convention }, null];
  /** `hints` are files that the user has pointed to, for links whose files have moved. */
  open: [{ path: string; hints?: string[] }, OpenedProject];
  save: [{ project: Project; path: string }, null];
  display: [{ data: LayerData; style: DisplayStyle }, DisplayCopy];
  measure: [{ data: LayerData }, Measures];
  probe: [{ data: LayerData; at: Vec3 }, Probed | null];
  tool: [
    {
      tool: string;
      inputs: Record<string, Model>;
      parameters: ParameterValues;
      backend: BackendChoice;
      memoryMb: number;
    },
    ToolResult,
  ];
  /** Starts to compile the kernels that a tool will need. */
  compile: [{ tool: string; parameters: ParameterValues }, null];
  task: [TaskCall, unknown];
  /** Only between the threads of one process. */
  loop: [LoopCall, LoopResults];
  report: [{ path: string; content: ReportContent }, null];
  writeFiles: [{ path: string; files: SideFiles['files'] }, null];
  /** A recipe on the files in `folder`. `path` is the folder for the results. */
  batch: [
    { recipe: string; folder: string; path: string; extension?: string; force: boolean; memoryMb: number },
    BatchOutcome[],
  ];
  adapter: [object, AdapterSummary | null];
}

export type JobKind = keyof JobKinds;
export type JobRequest<Kind extends JobKind = JobKind> = { [K in Kind]: { kind: K } & JobKinds[K][0] }[Kind];
export type JobValue<Kind extends JobKind = JobKind> = JobKinds[Kind][1];

/** Short jobs, which must not wait behind long ones. */
export function isShortJob({ kind }: JobRequest): boolean {
  return ['display', 'measure', 'probe', 'task'].includes(kind);
}

export type JobOutcome<Kind extends JobKind = JobKind> =
  | { status: 'done'; value: JobValue<Kind>; warnings: string[] }
  | ({ status: 'failed' } & Failure)
  | { status: 'cancelled' };

export interface ProgressNews extends Progress {
  /** The file of a batch that has just been dealt with. */
  outcome?: BatchOutcome;
}

/** What a worker exposes. It runs one job at a time. */
export interface WorkerApi {
  /** `scope` begins the name of every blob that the job creates. */
  run(request: JobRequest, scope: string): Promise<JobOutcome>;
  cancel(): void;
}

/** What a worker calls back, on the same port. */
export interface WorkerListener {
  progress(progress: ProgressNews): void;
  /** A file outside the store that must be removed if the worker dies. */
  temporary(path: string): void;
  /** Has another worker run one of the job's tasks. */
  task(call: TaskCall): Promise<JobOutcome<'task'>>;
}
