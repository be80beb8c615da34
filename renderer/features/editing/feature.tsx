import { Combine, Crosshair, Globe, LassoSelect, Move3d } from 'lucide-react';
import type { ReactElement } from 'react';
import { PointMarks } from '../../widgets/point-marks.tsx';
import type { Feature } from '../feature.ts';
import { useMarks } from './marks.ts';
import { OutlineDrawing } from './outline-drawing.tsx';
import { hasSamePoints, PairPicking } from './pair-picking.tsx';
import { TransformGizmo } from './transform-gizmo.tsx';

function EditingMarks(): ReactElement | undefined {
  const { marks } = useMarks();
  return marks && <PointMarks {...marks} />;
}

export const feature: Feature = {
  tools: {
    transform: { icon: Move3d, Settings: TransformGizmo },
    align: { icon: Crosshair, Settings: PairPicking, goesBackFrom: hasSamePoints },
    reproject: { icon: Globe },
    select: { icon: LassoSelect, Settings: OutlineDrawing },
    merge: { icon: Combine },
  },
  ViewportOverlay: EditingMarks,
};
