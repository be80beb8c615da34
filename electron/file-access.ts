import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { type BrowserWindow, dialog, type FileFilter } from 'electron';
import { aboutFile, describeError } from '../compute/core/errors.ts';
import { COLMAP_MAIN_FILE } from '../compute/formats/colmap/write-colmap.ts';
import { extensionOf } from '../compute/formats/io/paths.ts';
import { PROJECT_EXTENSION, type Project } from '../compute/formats/project/project.ts';
import { extensionsOf, FORMATS, formatsThatWrite, isCadFile } from '../compute/formats/registry.ts';
import type { LayerKind } from '../compute/geometry/layer.ts';
import { withAtomicOutputs } from '../compute/hosts/node/atomic-outputs.ts';
import { isNetworkPath, recipeToSave } from '../compute/hosts/node/named-paths.ts';
import type { JobRequest } from '../compute/hosts/worker/protocol.ts';
import { pathsNamedBy, sourcePathsOf } from '../compute/tools/read-paths.ts';
import type { Recipe } from '../compute/tools/recipes/recipe.ts';
import type { PathKind } from './contract/bridge.ts';
import { covers, pathsOf } from './jobs/job-paths.ts';

const PROJECT_FILTER: FileFilter = { name: 'Meshwright project', extensions: [PROJECT_EXTENSION] };
const SCREENSHOT_FILTER: FileFilter = { name: 'PNG image', extensions: ['png'] };
const REPORT_FILTER: FileFilter = { name: 'Web page', extensions: ['html'] };
const TABLE_FILTER: FileFilter = { name: 'CSV table', extensions: ['csv'] };
const RECIPE_FILTER: FileFilter = { name: 'Meshwright recipe', extensions: ['json'] };

/** Asks the user for paths and remembers them: jobs may use those and no others. */
export class FileAccess {
  private readonly readable = new Set<string>();
  private readonly writable = new Set<string>();
  private lastFolder: string;

  constructor(
    private readonly window: BrowserWindow,
    lastFile?: string,
  ) {
    this.lastFolder = lastFile ? dirname(lastFile) : homedir();
  }

  allows(request: JobRequest): boolean {
    const { reads, writes } = pathsOf(request);
    return (
      reads.every((path) => [...this.readable].some((place) => covers(place, path))) &&
      writes.every((path) => this.writable.has(path))
    );
  }

  /** A project that may be opened may also be saved again. */
  allowReading(paths: string[]): string[] {
    for (const path of paths) {
      this.readable.add(path);
      if (extensionOf(path) === PROJECT_EXTENSION) this.writable.add(path);
      this.lastFolder = dirname(path);
    }
    return paths;
  }

  /** The files that its steps may read when they are run again: CAD files, deleted layers' files and photo folders. */
  allowNamedBy({ layers, deleted = [] }: Project): void {
    const sources = [...layers.flatMap(sourcePathsOf).filter(isCadFile), ...deleted.flatMap(sourcePathsOf)];
    for (const path of sources) if (!isNetworkPath(path)) this.readable.add(path);
    for (const path of [...layers, ...deleted].flatMap(pathsNamedBy)) this.readable.add(path);
  }

  async chooseFiles(): Promise<string[]> {
    const extensions = [PROJECT_EXTENSION, ...new Set(FORMATS.flatMap(extensionsOf)), 'gz'];
    const filters = [
      // Linux dialogs match extensions by case.
      {
        name: 'Meshes, clouds, cameras and projects',
        extensions: [...extensions, ...extensions.map((text) => text.toUpperCase())],
      },
      PROJECT_FILTER,
      { name: 'All files', extensions: ['*'] },
    ];
    const { filePaths } = await dialog.showOpenDialog(this.window, {
      defaultPath: this.lastFolder,
      properties: ['openFile', 'multiSelections'],
      filters,
    });
    return this.allowReading(filePaths);
  }

  async choosePath(kind: PathKind): Promise<string | undefined> {
    const properties = kind === 'file' ? (['openFile'] as const) : (['openDirectory', 'createDirectory'] as const);
    const [path] = (
      await dialog.showOpenDialog(this.window, { defaultPath: this.lastFolder, properties: [...properties] })
    ).filePaths;
    if (!path) return undefined;
    (kind === 'output-folder' ? this.writable : this.readable).add(path);
    this.lastFolder = dirname(path);
    return path;
  }

  chooseProjectPath(name: string): Promise<string | undefined> {
    return this.chooseSavePath(`${name}.${PROJECT_EXTENSION}`, [PROJECT_FILTER]);
  }

  chooseExportPath(kind: LayerKind, layerName: string, isAnatomical: boolean): Promise<string | undefined> {
    const filters = formatsThatWrite(kind, isAnatomical).map(({ name, extension }) => ({
      name,
      extensions: [extension],
    }));
    return this.chooseSavePath(
      kind === 'cameras' ? COLMAP_MAIN_FILE : `${layerName}.${filters[0].extensions[0]}`,
      filters,
    );
  }

  chooseReportPath(name: string): Promise<string | undefined> {
    return this.chooseSavePath(`${name}.html`, [REPORT_FILTER]);
  }

  saveTable(name: string, csv: string): Promise<string | undefined> {
    return this.saveDocument(TABLE_FILTER, name, () => Buffer.from(csv));
  }

  saveScreenshot(name: string, png: Uint8Array): Promise<string | undefined> {
    return this.saveDocument(SCREENSHOT_FILTER, name, () => png);
  }

  saveRecipe(name: string, recipe: Recipe): Promise<string | undefined> {
    return this.saveDocument(RECIPE_FILTER, name, (path) =>
      Buffer.from(`${JSON.stringify(recipeToSave(recipe, dirname(path)), null, 2)}\n`),
    );
  }

  private async saveDocument(
    filter: FileFilter,
    name: string,
    contentFor: (path: string) => Uint8Array,
  ): Promise<string | undefined> {
    const path = await this.chooseSavePath(`${name}.${filter.extensions[0]}`, [filter]);
    if (!path) return undefined;
    const write = (): Promise<void> =>
      withAtomicOutputs({ overwrite: true }, async (outputs) => (await outputs.create(path)).append(contentFor(path)));
    return aboutFile(path, write).then(() => undefined, describeError);
  }

  private async chooseSavePath(suggestion: string, filters: FileFilter[]): Promise<string | undefined> {
    const defaultPath = join(this.lastFolder, suggestion.replace(/[/\\:*?"<>|]/g, '_'));
    const { canceled, filePath } = await dialog.showSaveDialog(this.window, {
      defaultPath,
      filters,
      properties: ['showOverwriteConfirmation', 'createDirectory'],
    });
    if (canceled || !filePath) return undefined;
    const known = filters.flatMap(({ extensions }) => extensions);
    const isComplete =
      known.includes(extensionOf(filePath)) ||
      FORMATS.some(({ extension }) => extension === extensionOf(filePath) && !known.includes(PROJECT_EXTENSION));
    const path = isComplete ? filePath : `${filePath}.${known[0]}`;
    // The dialog has not asked about replacing the name with its extension added, so it is shown again.
    if (!isComplete && existsSync(path)) {
      this.lastFolder = dirname(path);
      return this.chooseSavePath(basename(path), filters);
    }
    this.writable.add(path);
    this.lastFolder = dirname(path);
    return path;
  }
}
