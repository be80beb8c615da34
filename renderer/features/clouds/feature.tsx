import { Crop, Funnel, Grid3x3, Mountain, MoveUpRight, Shell, Sparkles } from 'lucide-react';
import type { Feature } from '../../panels/feature.ts';
import { CloudSettings } from './cloud-settings.tsx';
import { CropSettings } from './crop-settings.tsx';
import { FilterSettings } from './filter-settings.tsx';
import './clouds.css';

export const feature: Feature = {
  tools: {
    crop: { icon: Crop, Settings: CropSettings },
    subsample: { icon: Grid3x3 },
    filter: { icon: Funnel, Settings: FilterSettings },
    denoise: { icon: Sparkles },
    ground: { icon: Mountain },
    reconstruct: { icon: Shell },
    normals: { icon: MoveUpRight },
  },
  LayerSection: CloudSettings,
};
