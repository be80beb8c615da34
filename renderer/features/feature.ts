import type { LucideIcon } from 'lucide-react';
import type { ComponentType } from 'react';
import type { Layer, ParameterValues } from '../../compute/geometry/layer.ts';
import type { Entry } from '../panels/tools/entries.ts';

export interface ToolSlotProps {
  /** The form's layers, by the keys that the tool gets them under. */
  inputs: Record<string, Layer>;
  /** The form's valid values. */
  values: ParameterValues;
  setValues(values: ParameterValues): void;
  /** Runs the tool as the button does. Undefined while the form cannot be run. */
  run?: (overrides?: ParameterValues) => void;
}

/** `used` are the result's parameters, and `entries` what the user has put in the form. */
export type GoesBack = (result: Layer, used: ParameterValues, entries: Record<string, Entry>) => boolean;

/** What a tool's panel has beyond the form that its declaration gives. */
export interface ToolExtras {
  icon: LucideIcon;
  /** Whether the tool cannot sensibly go on from this result of its own, and so starts from that result's input. */
  goesBackFrom?: GoesBack;
  /** Under the fields. */
  Settings?: ComponentType<ToolSlotProps>;
  /** Beside the tool's button. */
  Buttons?: ComponentType<ToolSlotProps>;
  /** Under the summary, while one of the tool's results is selected. */
  Result?: ComponentType<ToolSlotProps & { result: Layer }>;
}

/** Each folder here exports one as `feature` from its `feature.tsx`. */
export interface Feature {
  /** By the tool's name. */
  tools?: Record<string, ToolExtras>;
  /** In the Properties panel, for the selected layer. It renders nothing for a layer that is not its concern. */
  LayerSection?: ComponentType<{ layer: Layer }>;
  /** Over the viewport, always mounted. */
  ViewportOverlay?: ComponentType;
}
