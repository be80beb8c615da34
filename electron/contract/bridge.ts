import type { OpenedProject, Project } from '../../compute/formats/project/project.ts';
import type { LayerKind } from '../../compute/geometry/layer.ts';
import type { JobKind, JobOutcome, JobRequest, ProgressNews } from '../../compute/hosts/worker/protocol.ts';
import type { Recipe } from '../../compute/tools/recipes/recipe.ts';
import type { CommandId } from './commands.ts';

export interface WindowState {
  title: string;
  hasUnsavedChanges: boolean;
  /** Whether closing would stop a job. */
  hasJobs: boolean;
  enabledCommands: CommandId[];
  checkedCommands: CommandId[];
  theme: 'dark' | 'light';
}

export type PathKind = 'file' | 'folder' | 'output-folder';

/** All that the editor can ask of the main process. A job may use only paths that came from the user through these. */
export interface Calls {
  chooseFiles(): Promise<string[]>;
  choosePath(kind: PathKind): Promise<string | undefined>;
  chooseProjectPath(suggestion: string): Promise<string | undefined>;
  chooseExportPath(kind: LayerKind, layerName: string, isAnatomical: boolean): Promise<string | undefined>;
  chooseReportPath(name: string): Promise<string | undefined>;
  /** These three ask where to put the file, and write it. They return the error, if there was one. */
  saveScreenshot(name: string, png: Uint8Array): Promise<string | undefined>;
  saveRecipe(name: string, recipe: Recipe): Promise<string | undefined>;
  saveTable(name: string, csv: string): Promise<string | undefined>;
  /** The newest first. They may be opened. */
  recentFiles(): Promise<string[]>;
  copyText(text: string): Promise<void>;
  /** The files that the app was started with. */
  takeStartupFiles(): Promise<string[]>;
  askAboutChanges(projectName: string): Promise<'save' | 'discard' | 'cancel'>;
  askAboutJobs(titles: string[]): Promise<'wait' | 'stop' | 'cancel'>;
  askAboutMissingFile(name: string): Promise<'locate' | 'skip' | 'cancel'>;
  /** Keeps unsaved work against a crash; undefined says that there is none. */
  autosave(project: Project | undefined): Promise<void>;
  /** The work that was unsaved when the editor last stopped without closing. */
  recover(): Promise<OpenedProject | undefined>;
  runJob<Kind extends JobKind>(id: number, request: JobRequest<Kind>): Promise<JobOutcome<Kind>>;
  cancelJob(id: number): Promise<void>;
  /** Deletes blobs that nothing refers to any more. */
  releaseBlobs(blobs: string[]): Promise<void>;
  /** The port arrives as a window message whose data is `STORE_PORT`. It can only read. */
  requestStorePort(): Promise<void>;
  setWindowState(state: WindowState): Promise<void>;
  closeWindow(): Promise<void>;
}

export interface Events {
  progress: { id: number; progress: ProgressNews };
  command: CommandId;
  /** Files from the recent list, the desktop, or a second start of the app. */
  open: string[];
}

export interface Bridge extends Calls {
  /** The paths of files that the user dropped. A `File` that the page made itself has none. */
  acceptDrop(files: File[]): Promise<string[]>;
  on<Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => void): void;
}

export const BRIDGE_NAME = 'meshwright';
export const STORE_PORT = 'store-port';
export const COMPUTE_PORTS = 'compute-ports';
