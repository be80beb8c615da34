import { create } from 'zustand';
import type { WriteOptions } from '../../compute/formats/format.ts';
import type { Units } from '../../compute/geometry/frame.ts';
import type { Layer } from '../../compute/geometry/layer.ts';
import type { Convention } from '../../compute/geometry/motion/conventions.ts';

export type ExportOptions = Pick<WriteOptions, 'maxTextureSize' | 'compress'>;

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
