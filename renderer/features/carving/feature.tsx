import { Blend, Brush, CircleDot, Drill, Egg, Maximize, Radar, RulerDimensionLine, Slice } from 'lucide-react';
import type { Feature } from '../feature.ts';
import { BrushSettings } from './brush-settings.tsx';
import { DrainPicker } from './drain-picker.tsx';
import { SliceControls } from './slice-controls.tsx';

export const feature: Feature = {
  tools: {
    surface: { icon: Egg },
    boolean: { icon: Blend },
    carve: { icon: Brush, Settings: BrushSettings },
    sweep: { icon: Drill },
    cut: { icon: Slice },
    offset: { icon: Maximize },
    hollow: { icon: CircleDot, Settings: DrainPicker },
    thickness: { icon: RulerDimensionLine },
    distance: { icon: Radar },
  },
  LayerSection: SliceControls,
};
