import { create } from 'zustand';
import type { MeshData } from '../../compute/geometry/mesh.ts';

export interface ExportOptions {
  maxTextureSize?: number;
  compress?: boolean;
}

export interface ExportQuestion {
  fileName: string;
  hasTextures: boolean;
  /** Undefined cancels the export. */
  answer: (options: ExportOptions | undefined) => void;
}

/** The question that the export dialog shows, and the last answer, which it starts from. */
export const useExportOptions = create<{ question?: ExportQuestion; last: ExportOptions }>(() => ({ last: {} }));

export function askExportOptions(fileName: string, { materials = [] }: MeshData): Promise<ExportOptions | undefined> {
  // The menus still work while the dialog is open.
  useExportOptions.getState().question?.answer(undefined);
  return new Promise((resolve) => {
    const answer = (options: ExportOptions | undefined): void => {
      useExportOptions.setState(({ last }) => ({ question: undefined, last: options ?? last }));
      resolve(options);
    };
    const hasTextures = materials.some(({ textures }) => Object.keys(textures).length > 0);
    useExportOptions.setState({ question: { fileName, hasTextures, answer } });
  });
}
