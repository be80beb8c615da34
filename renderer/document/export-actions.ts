import { describeError } from '../../compute/core/errors.ts';
import { expectedConvention } from '../../compute/formats/export-convention.ts';
import { fileNameOf } from '../../compute/formats/io/paths.ts';
import { frameOfModel } from '../../compute/geometry/frame.ts';
import type { Layer } from '../../compute/geometry/layer.ts';
import { recipeOf } from '../../compute/tools/recipes/from-layers.ts';
import type { DocumentKind } from '../../electron/contract/bridge.ts';
import { bridge } from '../bridge.ts';
import { runJob } from '../jobs/jobs.ts';
import { notify } from '../jobs/notices.ts';
import { viewer } from '../viewport/editor-viewer.ts';
import { projectName, useDocument } from './document.ts';
import { askExportOptions } from './export-options.ts';

/** What a step throws is shown as a notice. */
async function withNotice(step: () => Promise<void>): Promise<void> {
  await step().catch((error: unknown) => notify('error', describeError(error)));
}

export function exportLayer(layer: Layer): Promise<void> {
  return withNotice(async () => {
    const { data, name, units, up } = layer;
    const path = await bridge.chooseExportPath(data.kind, name);
    if (!path) return;
    const answer = expectedConvention(layer, path)
      ? await askExportOptions(path, layer)
      : { options: {}, sourceUnits: units, convention: { units, up } };
    if (!answer) return;
    const { options, sourceUnits, convention } = answer;
    await runJob({
      title: `Export ${fileNameOf(path)}`,
      request: {
        kind: 'export',
        model: { ...frameOfModel(layer), data, units: sourceUnits },
        path,
        options,
        convention,
      },
    });
  });
}

export function exportRecipe(layer: Layer): Promise<void> {
  return withNotice(async () => {
    const text = `${JSON.stringify(recipeOf(layer, useDocument.getState().layers), null, 2)}\n`;
    await saveDocument('recipe', layer.name, new Blob([text]));
  });
}

export function saveScreenshot(): Promise<void> {
  return withNotice(async () => {
    const picture = await viewer.screenshot();
    if (!picture) throw new Error('the view could not be captured');
    await saveDocument('screenshot', projectName(useDocument.getState()), picture);
  });
}

async function saveDocument(kind: DocumentKind, name: string, content: Blob): Promise<void> {
  const failure = await bridge.saveDocument(kind, name, new Uint8Array(await content.arrayBuffer()));
  if (failure) throw new Error(failure);
}
