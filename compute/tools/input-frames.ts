import { InputError } from '../core/errors.ts';
import type { Job } from '../core/job.ts';
import { isInDegrees } from '../geometry/coordinate-system.ts';
import { type Frame, frameOfModel, UNKNOWN_FRAME } from '../geometry/frame.ts';
import { boundsOf, type LayerData, type Model } from '../geometry/layer.ts';
import { checkReconcilable, dataInFrame, joinedFrame } from '../geometry/motion/common-frame.ts';
import type { ToolDeclaration } from './declaration.ts';
import { checkInput, inputKey, repeatedInputs } from './inputs.ts';

/** By their keys. Bare data is of unknown units. */
export type ToolInputs = Record<string, Model | LayerData>;

/** Checks a tool's inputs, and brings them all into one frame, which is usually the first one's. */
export async function inputsInOneFrame(
  job: Job,
  tool: ToolDeclaration,
  given: ToolInputs,
): Promise<{ inputs: Record<string, LayerData>; frame: Frame }> {
  const all = tool.inputs.flatMap((input) => {
    const models = repeatedInputs(given, input.name).map((one) =>
      'kind' in one ? { ...UNKNOWN_FRAME, data: one } : one,
    );
    if (models.length === 0) checkInput(tool, input, undefined);
    return models.map((model, index) => {
      checkInput(tool, input, model.data);
      const name = input.isRepeated ? `input ${index + 1}` : `the ${input.label.toLowerCase()}`;
      if (!tool.acceptsDegrees && isInDegrees(model.crs, boundsOf(model.data))) {
        throw new InputError(
          `${name} is in degrees (${model.crs?.name}), and ${tool.title} needs lengths; use Reproject first, as to its UTM zone`,
        );
      }
      return { input, key: inputKey(input.name, index), name, model };
    });
  });
  checkReconcilable(all.map(({ name, model }) => [name, model]));
  const frame = tool.inputs[0].isRepeated
    ? joinedFrame(
        job,
        all.map(({ model }) => model),
      )
    : frameOfModel((all.find(({ input }) => input.givesFrame) ?? all[0]).model);
  const inputs: Record<string, LayerData> = {};
  for (const { key, model } of all) inputs[key] = await dataInFrame(job, model, frame);
  return { inputs, frame };
}
