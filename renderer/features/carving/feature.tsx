import { Blend, Brush, CircleDot, Drill, Egg, Maximize, Radar, RulerDimensionLine, Slice } from 'lucide-react';
import type { Feature } from '../../panels/feature.ts';
import { BrushSettings } from './brush-settings.tsx';
import { CutawaySettings } from './cutaway-settings.tsx';
import { DrainPicker } from './drain-picker.tsx';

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
  LayerSection: CutawaySettings,
};
