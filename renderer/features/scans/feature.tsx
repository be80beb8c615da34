import { Bandage, Contrast, Egg, Paintbrush, Shapes, Sprout } from 'lucide-react';
import { testedAttribute } from '../../../compute/tools/threshold/tested.ts';
import type { Feature } from '../../panels/feature.ts';
import { IslandPicker } from './island-picker.tsx';
import { LabelMeshes } from './label-meshes.tsx';
import { MaskColor } from './mask-color.tsx';
import { PaintSettings } from './paint-settings.tsx';
import { GrowSettings, LevelSettings, ThresholdSettings } from './range-settings.tsx';
import { inputsOfSurface, maskInUse, scanInUse, valuesToTest } from './suited-layers.ts';
import './scans.css';

export const feature: Feature = {
  tools: {
    threshold: {
      icon: Contrast,
      Settings: ThresholdSettings,
      defaultInputs: (snapshot) => ({ grid: valuesToTest(snapshot) }),
      // A scan's mask has no values left to test.
      goesBackFrom: ({ data }) => data.kind === 'voxels' && !testedAttribute(data),
    },
    grow: { icon: Sprout, Settings: GrowSettings, defaultInputs: (snapshot) => ({ scan: scanInUse(snapshot) }) },
    islands: { icon: Shapes, Settings: IslandPicker, defaultInputs: (snapshot) => ({ mask: maskInUse(snapshot) }) },
    morph: { icon: Bandage, defaultInputs: (snapshot) => ({ mask: maskInUse(snapshot) }) },
    paint: { icon: Paintbrush, Settings: PaintSettings, runsFromView: true },
    surface: {
      icon: Egg,
      defaultInputs: inputsOfSurface,
      Settings: LevelSettings,
      Result: LabelMeshes,
      summaryFacts: ['volume'],
    },
  },
  LayerSection: MaskColor,
};
