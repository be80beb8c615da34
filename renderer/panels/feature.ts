import type { LucideIcon } from 'lucide-react';
import { type ComponentType, createContext, type ReactNode, use } from 'react';
import type { Layer, ParameterValues } from '../../compute/geometry/layer.ts';
import type { ParametersOf, Tool } from '../../compute/tools/define-tool.ts';
import type { Snapshot } from '../document/history.ts';
import type { Entry } from './tools/entries.ts';

export interface ToolSlotProps<Values = ParameterValues> {
  /** The form's layers, by the keys that the tool gets them under. */
  inputs: Record<string, Layer>;
  /** The form's valid values. */
  values: Values;
  setValues(values: ParameterValues): void;
  /** Runs the tool as the button does. Undefined while the form cannot be run. */
  run?: (overrides?: ParameterValues) => void;
}

/** The props of one tool's controls, whose values have the types that the tool declares. */
export type ToolProps<Declared extends Tool> = ToolSlotProps<Partial<ParametersOf<Declared>>>;

/** `used` are the result's parameters, and `entries` what the user has put in the form. */
export type GoesBack = (result: Layer, used: ParameterValues, entries: Record<string, Entry>) => boolean;

/** What a tool's panel has beyond the form that its declaration gives. */
export interface ToolExtras {
  icon: LucideIcon;
  /** By the input's name: layers that suit it better than any other of its kind, until the user picks one. */
  defaultInputs?(snapshot: Snapshot): Record<string, Layer | undefined>;
  /** Whether it runs as the user works in a view, and so has no button. */
  runsFromView?: boolean;
  /** The facts to show under the button, where not all of them belong there. */
  summaryFacts?: string[];
  /** Whether its feature draws its plots, which then are not under the button too. */
  showsOwnPlots?: boolean;
  /** Whether the tool cannot sensibly go on from this result of its own, and so starts from that result's input. */
  goesBackFrom?: GoesBack;
  /** Under the fields. */
  Settings?(props: ToolSlotProps): ReactNode;
  /** Beside the tool's button. */
  Buttons?(props: ToolSlotProps): ReactNode;
  /** Under the summary, while one of the tool's results is selected. */
  Result?(props: ToolSlotProps & { result: Layer }): ReactNode;
}

/** Each folder in `features` exports one as `feature` from its `feature.tsx`. */
export interface Feature {
  /** By the tool's name. */
  tools?: Record<string, ToolExtras>;
  /** In the Properties panel, for the selected layer. It renders nothing for a layer that is not its concern. */
  LayerSection?: ComponentType<{ layer: Layer }>;
  /** Over the viewport, always mounted. */
  ViewportOverlay?: ComponentType;
  /** A row under all the views. It renders nothing while it has nothing to show. */
  UnderViews?: ComponentType;
}

/** The features by the paths of their files. The app provides them, so that no panel imports one. */
export const Features = createContext<Record<string, Feature>>({});

/** The extras of every tool, by the tool's name. */
export function useToolExtras(): Record<string, ToolExtras | undefined> {
  return Object.assign({}, ...Object.values(use(Features)).map(({ tools }) => tools));
}
