import { Blend, Brush, CircleDot, Drill, Maximize, Radar, Route, RulerDimensionLine, Slice } from 'lucide-react';
import type { Feature } from '../../panels/feature.ts';
import { BrushSettings } from './brush-settings.tsx';
import { CutawaySettings } from './cutaway-settings.tsx';
import { DrainPicker } from './drain-picker.tsx';
import { HolePicker } from './hole-picker.tsx';

export const feature: Feature = {
  tools: {
    boolean: { icon: Blend },
    carve: { icon: Brush, Settings: BrushSettings },
    drill: { icon: Drill, Settings: HolePicker },
    sweep: { icon: Route },
    cut: { icon: Slice },
    offset: { icon: Maximize },
    hollow: { icon: CircleDot, Settings: DrainPicker },
    thickness: { icon: RulerDimensionLine },
    distance: { icon: Radar },
  },
  LayerSection: CutawaySettings,
};
