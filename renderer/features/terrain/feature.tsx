import { Layers2, Map as MapIcon, Mountain, Radius } from 'lucide-react';
import type { Feature } from '../../panels/feature.ts';
import { OutlineCorners } from './outline-corners.tsx';
import { RasterSettings } from './raster-settings.tsx';

export const feature: Feature = {
  tools: {
    raster: { icon: MapIcon, Settings: RasterSettings },
    contours: { icon: Radius },
    volume: { icon: Mountain, Settings: OutlineCorners },
    drape: { icon: Layers2 },
  },
};
