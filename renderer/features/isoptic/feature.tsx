import { Globe, Layers2, Orbit, ScanEye } from 'lucide-react';
import type { Feature } from '../../panels/feature.ts';
import { ExploreButtons } from './explore-buttons.tsx';
import { FitResult } from './fit-result.ts';
import { PathActions, PathResult } from './path-actions.tsx';
import { ObjectChoice } from './use-object.ts';
import './isoptic.css';

export const feature: Feature = {
  tools: {
    isoptic: { icon: Globe, Settings: ExploreButtons, Result: FitResult },
    'solid-angle-slice': { icon: Layers2, Settings: ObjectChoice },
    'camera-path': { icon: Orbit, Settings: ObjectChoice, Result: PathResult },
    coverage: { icon: ScanEye, Settings: ObjectChoice },
  },
  LayerSection: PathActions,
};
