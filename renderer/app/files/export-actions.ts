import { describeError } from '../../../compute/core/errors.ts';
import { expectedConvention } from '../../../compute/formats/export-convention.ts';
import { fileNameOf } from '../../../compute/formats/io/paths.ts';
import { frameOfModel } from '../../../compute/geometry/frame.ts';
import type { Layer } from '../../../compute/geometry/layer.ts';
import { recipeOf } from '../../../compute/tools/recipes/from-layers.ts';
import { bridge } from '../../bridge.ts';
import { projectName, useDocument } from '../../document/document.ts';
import { recordsOf } from '../../document/history.ts';
import { runJob } from '../../jobs/jobs.ts';
import { notify } from '../../jobs/notices.ts';
import { viewer } from '../../viewport/editor-viewer.ts';
import { askExportOptions, hasColorChoice } from '../export-dialog.tsx';

/** What a step throws is shown as a notice. */
async function withNotice(step: () => Promise<void>): Promise<void> {
  await step().catch((error: unknown) => notify('error', describeError(error)));
}

export function exportLayer(layer: Layer): Promise<void> {
  return withNotice(async () => {
    const { data, name, units, up } = layer;
    const path = await bridge.chooseExportPath(data.kind, name, layer.space !== undefined);
    if (!path) return;
    const answer =
      expectedConvention(layer, path) || hasColorChoice(layer, path)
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
      use: () => noteReplaced(path),
    });
  });
}

/** A saved project may only link to a cloud's files. Once one is replaced, the cloud is safe only in a new save. */
function noteReplaced(path: string): void {
  const isLinkedTo = ({ made }: Layer): boolean =>
    made.type === 'file' && made.fingerprint !== undefined && [made.path, ...(made.tiles ?? [])].includes(path);
  if (useDocument.getState().savedLayers.some(isLinkedTo)) useDocument.setState({ savedLayers: [] });
}

export function exportRecipe(layer: Layer): Promise<void> {
  return withNotice(async () => {
    const failure = await bridge.saveRecipe(layer.name, recipeOf(layer, recordsOf(useDocument.getState())));
    if (failure) throw new Error(failure);
  });
}

export function saveScreenshot(): Promise<void> {
  return withNotice(async () => {
    const picture = await viewer.screenshot();
    if (!picture) throw new Error('the view could not be captured');
    const png = new Uint8Array(await picture.arrayBuffer());
    const failure = await bridge.saveScreenshot(projectName(useDocument.getState()), png);
    if (failure) throw new Error(failure);
  });
}
