import { Combine, Crosshair, Globe, LassoSelect, Move3d } from 'lucide-react';
import type { Feature } from '../../panels/feature.ts';
import { OutlineDrawing } from './outline-drawing.tsx';
import { hasSamePoints, PairPicking } from './pair-picking.tsx';
import { TransformGizmo } from './transform-gizmo.tsx';

export const feature: Feature = {
  tools: {
    transform: { icon: Move3d, Settings: TransformGizmo },
    align: { icon: Crosshair, Settings: PairPicking, goesBackFrom: hasSamePoints },
    reproject: { icon: Globe },
    select: { icon: LassoSelect, Settings: OutlineDrawing },
    merge: { icon: Combine },
  },
};
