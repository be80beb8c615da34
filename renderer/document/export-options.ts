import { create } from 'zustand';
import type { WriteOptions } from '../../compute/formats/format.ts';
import { extensionOf } from '../../compute/formats/io/paths.ts';
import { isDeepColor } from '../../compute/geometry/attribute.ts';
import type { Units } from '../../compute/geometry/frame.ts';
import { attributesOf, type Layer } from '../../compute/geometry/layer.ts';
import type { Convention } from '../../compute/geometry/motion/conventions.ts';

export type ExportOptions = Pick<WriteOptions, 'maxTextureSize' | 'compress' | 'colorBits'>;

export interface ExportAnswer {
  options: ExportOptions;
  /** What the layer's coordinates mean, which the user may have to say. */
  sourceUnits: Units;
  convention: Convention;
}

export interface ExportQuestion {
  path: string;
  layer: Layer;
  /** Undefined cancels the export. */
  answer: (answer: ExportAnswer | undefined) => void;
}

/** The question that the export dialog shows, and the last options, which it starts from. */
export const useExportOptions = create<{ question?: ExportQuestion; last: ExportOptions }>(() => ({ last: {} }));

/** Whether the file would get 8-bit colours in place of the layer's deeper ones, unless the user asks otherwise. */
export function hasColorChoice({ data }: Layer, path: string): boolean {
  return extensionOf(path) === 'ply' && attributesOf(data).some(isDeepColor);
}

export function askExportOptions(path: string, layer: Layer): Promise<ExportAnswer | undefined> {
  // The menus still work while the dialog is open.
  useExportOptions.getState().question?.answer(undefined);
  return new Promise((resolve) => {
    const answer = (given: ExportAnswer | undefined): void => {
      useExportOptions.setState(({ last }) => ({ question: undefined, last: { ...last, ...given?.options } }));
      resolve(given);
    };
    useExportOptions.setState({ question: { path, layer, answer } });
  });
}
