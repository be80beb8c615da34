import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { aboutFile, InputError } from '../../../core/errors.ts';
import type { Job } from '../../../core/job.ts';
import { MEGABYTE } from '../../../core/scalars.ts';
import { readRange } from '../../../formats/io/files.ts';
import { extensionOf, stemOf, withoutGzipExtension } from '../../../formats/io/paths.ts';
import { unwrap } from '../../../formats/io/unwrap.ts';
import { extensionsOf, FORMATS, formatsThatWrite } from '../../../formats/registry.ts';
import { kindsWrittenAs } from '../../../formats/write-model.ts';
import { unusedName } from '../../../geometry/attribute.ts';
import type { LayerKind } from '../../../geometry/layer.ts';
import { mapReadPaths } from '../../../tools/read-paths.ts';
import { parseRecipe } from '../../../tools/recipes/parse-recipe.ts';
import type { Recipe } from '../../../tools/recipes/recipe.ts';
import { toolNamed } from '../../../tools/registry.ts';
import { nodeFiles } from '../file-system.ts';
import { resolveNamedPath } from '../named-paths.ts';

const MAX_RECIPE_BYTES = 16 * MEGABYTE;
/** Readable, but in a folder of models more likely to be notes, the recipe, or another file's data. */
const COMPANION_EXTENSIONS = ['txt', 'json', 'xml', 'bin'];

/** The files that it names are taken from its own folder. */
export function loadRecipe(job: Job, path: string): Promise<Recipe> {
  return aboutFile(path, async () => {
    const file = await nodeFiles.open(path);
    try {
      if (file.size > MAX_RECIPE_BYTES)
        throw new InputError('this is too large to be a recipe, which must come before the files');
      const recipe = parseRecipe(
        new TextDecoder().decode(await readRange(await unwrap(job, file), 0, MAX_RECIPE_BYTES)),
      );
      const locate = (named: string): string => resolveNamedPath(dirname(path), named);
      for (const step of recipe.steps) {
        for (const source of Object.values(step.inputs))
          if (typeof source !== 'string') source.file = locate(source.file);
        step.parameters = mapReadPaths(step.tool, step.parameters, locate);
      }
      return recipe;
    } finally {
      file.close();
    }
  });
}

export interface BatchItem {
  file: string;
  /** The output's path without its extension. No two items share one. */
  stem: string;
}

/** A folder stands for the models directly in it. */
export function batchItems(paths: string[], outDir: string, suffix = ''): BatchItem[] {
  const readable = FORMATS.filter(({ reader }) => reader)
    .flatMap(extensionsOf)
    .filter((extension) => !COMPANION_EXTENSIONS.includes(extension));
  const isModel = (name: string): boolean =>
    !name.startsWith('.') && readable.includes(extensionOf(withoutGzipExtension(name)));
  const files = [
    ...new Set(
      paths.flatMap((path) =>
        existsSync(path) && statSync(path).isDirectory()
          ? readdirSync(path)
              .filter(isModel)
              .sort()
              .map((name) => join(path, name))
          : [path],
      ),
    ),
  ];
  const taken: { name: string }[] = [];
  // Letter case is ignored, as most disks ignore it.
  const stems = files.map((file) => stemOf(file).toLowerCase());
  const uses = new Map<string, number>();
  for (const stem of stems) uses.set(stem, (uses.get(stem) ?? 0) + 1);
  return files.map((file, index) => {
    const isShared = uses.get(stems[index]) !== 1;
    const name = isShared
      ? unusedName(`${stemOf(file)}-${extensionOf(withoutGzipExtension(file))}`.toLowerCase(), taken, '-')
      : stemOf(file);
    taken.push({ name });
    return { file, stem: join(outDir, name + suffix) };
  });
}

export function outputPath({ file, stem }: BatchItem, kind: LayerKind, extension: string | undefined): string {
  const own = withoutGzipExtension(file);
  return `${stem}.${extension ?? (kindsWrittenAs(own).includes(kind) ? extensionOf(own) : formatsThatWrite(kind)[0].extension)}`;
}

/** The kinds that a recipe can end in, known before any file is read. */
export function resultKinds({ steps, output }: Recipe): LayerKind[] {
  const kindsOf = (source: unknown, otherwise: LayerKind[]): LayerKind[] => {
    const step = steps.find(({ id }) => id === String(source).split(':')[0]);
    if (!step) return otherwise;
    const { inputs, output: made } = toolNamed(step.tool);
    const kind = made?.kindFor?.(step.parameters) ?? made?.kind;
    return kind ? [kind] : kindsOf(step.inputs[inputs[0].name], inputs[0].kinds);
  };
  return kindsOf(output.from, ['mesh', 'cloud', 'voxels', 'cameras']);
}
