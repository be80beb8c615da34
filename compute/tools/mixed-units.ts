import { heightFactorOf } from '../geometry/frame.ts';
import { kindOf } from '../geometry/kinds.ts';
import type { LayerData } from '../geometry/layer.ts';
import { stretchHeights } from '../geometry/motion/move-data.ts';
import type { ToolCall, ToolDeclaration } from './declaration.ts';

const canStretch = (data: LayerData): boolean => kindOf(data).stretch !== undefined;

/**
 * A tool that measures gets heights in the unit of x and y, where the coordinate system has another for them. Its
 * result goes back to that unit, unless it is a grid or cameras, which cannot be stretched.
 */
export function forMixedUnits(tool: ToolDeclaration, compute: ToolCall): ToolCall {
  return async (context, inputs, parameters) => {
    const { job } = context;
    const factor = heightFactorOf(context);
    // Cameras are placed by the system as it stands, and refused there if they cannot be rigid in it.
    if (factor === 1 || tool.acceptsDegrees || !Object.values(inputs).every(canStretch))
      return compute(context, inputs, parameters);
    const { frameInOneUnit } = await import('../formats/georeference/height-units.ts');
    const [stretched, points] = [{ ...inputs }, { ...parameters }];
    for (const [key, data] of Object.entries(inputs)) stretched[key] = await stretchHeights(job, data, factor);
    for (const parameter of tool.parameters) {
      const value = parameters[parameter.name];
      if ('isHeight' in parameter && typeof value === 'number') points[parameter.name] = value * factor;
      if (parameter.type === 'numbers' && parameter.placeholder.startsWith('X,Y,Z') && Array.isArray(value))
        points[parameter.name] = value.map((number, at) => (at % 3 === 2 ? number * factor : number));
    }
    const even = frameInOneUnit(context);
    const output = await compute({ ...even, heightUnit: factor }, stretched, points);
    job.warn(`the layer's heights are not in ${context.units}, but the lengths and heights that are reported are`);
    const { data, extras = [], frame } = output;
    if (frame && !frame.crs) return output;
    if (![data, ...extras.map((extra) => extra.data)].every(canStretch))
      return { ...output, frame: { units: even.units, up: even.up, crs: even.crs } };
    const restored = [];
    for (const extra of extras) restored.push({ ...extra, data: await stretchHeights(job, extra.data, 1 / factor) });
    const { frame: _, ...rest } = output;
    return { ...rest, data: await stretchHeights(job, data, 1 / factor), extras: restored };
  };
}
