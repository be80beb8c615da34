import { Globe, Layers2, Orbit, ScanEye } from 'lucide-react';
import type { Feature } from '../feature.ts';
import { ExploreButtons } from './explore-buttons.tsx';
import { PathActions, PathResult } from './path-actions.tsx';
import { ProbeOverlay } from './probe-overlay.tsx';
import './isoptic.css';

export const feature: Feature = {
  tools: {
    isoptic: { icon: Globe, Settings: ExploreButtons },
    'solid-angle-slice': { icon: Layers2 },
    'camera-path': { icon: Orbit, Result: PathResult },
    coverage: { icon: ScanEye },
  },
  LayerSection: PathActions,
  ViewportOverlay: ProbeOverlay,
};
