import { dirname } from 'node:path';
import { aboutFile, InputError } from '../../../core/errors.ts';
import type { Job } from '../../../core/job.ts';
import { MEGABYTE } from '../../../core/scalars.ts';
import { DICOM } from '../../../formats/dicom/descriptor.ts';
import { readRange } from '../../../formats/io/files.ts';
import { extensionOf, fileNameOf, stemOf, withoutGzipExtension } from '../../../formats/io/paths.ts';
import { unwrap } from '../../../formats/io/unwrap.ts';
import { extensionsOf, FORMATS, formatsThatWrite } from '../../../formats/registry.ts';
import { decodeText } from '../../../formats/text/decode-text.ts';
import { kindsWrittenAs } from '../../../formats/write-model.ts';
import type { LayerKind } from '../../../geometry/layer.ts';
import { withRecipePaths } from '../../../tools/read-paths.ts';
import { parseRecipe } from '../../../tools/recipes/parse-recipe.ts';
import type { Recipe } from '../../../tools/recipes/recipe.ts';
import { toolNamed } from '../../../tools/registry.ts';
import { nodeFiles } from '../file-system.ts';
import { resolveNamedPath } from '../named-paths.ts';

const MAX_RECIPE_BYTES = 16 * MEGABYTE;

/** The files that it names are taken from its own folder. */
export function loadRecipe(job: Job, path: string): Promise<Recipe> {
  return aboutFile(path, async () => {
    const file = await nodeFiles.open(path);
    try {
      if (file.size > MAX_RECIPE_BYTES)
        throw new InputError('this is too large to be a recipe, which must come before the files');
      const recipe = parseRecipe(decodeText(await readRange(await unwrap(job, file), 0, MAX_RECIPE_BYTES)));
      return withRecipePaths(recipe, (named, role) =>
        role === 'read' ? resolveNamedPath(dirname(path), named) : named,
      );
    } finally {
      file.close();
    }
  });
}

/** The extension of a file's result: the recipe's, else the file's own if that can hold the kind, else the kind's usual one. */
export function resultExtension({ output }: Recipe, file: string, kind: LayerKind): string {
  const own = withoutGzipExtension(file);
  const ownExtension = fileNameOf(own)
    .slice(stemOf(own).length + 1)
    .toLowerCase();
  // DICOM files and folders go by any name.
  const isDicom = !FORMATS.some((format) => format !== DICOM && extensionsOf(format).includes(extensionOf(own)));
  return (
    output.extension ??
    (kindsWrittenAs(own).includes(kind) ? ownExtension : formatsThatWrite(kind, isDicom)[0].extension)
  );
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
