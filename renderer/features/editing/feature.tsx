import { Combine, Crosshair, Globe, LassoSelect, Move3d, Puzzle } from 'lucide-react';
import type { Feature } from '../../panels/feature.ts';
import { OutlineDrawing } from './outline-drawing.tsx';
import { AlignPairs, hasSamePoints } from './pair-picking.tsx';
import { otherScan, RegisterPairs } from './register-pairs.tsx';
import './editing.css';
import { TransformGizmo } from './transform-gizmo.tsx';

export const feature: Feature = {
  tools: {
    transform: { icon: Move3d, Settings: TransformGizmo },
    align: { icon: Crosshair, Settings: AlignPairs, goesBackFrom: hasSamePoints },
    register: {
      icon: Puzzle,
      Settings: RegisterPairs,
      goesBackFrom: hasSamePoints,
      defaultInputs: otherScan,
      summaryFacts: ['rms', 'overlap', 'scaleFactor', 'residuals'],
    },
    reproject: { icon: Globe },
    select: { icon: LassoSelect, Settings: OutlineDrawing },
    merge: { icon: Combine },
  },
};
