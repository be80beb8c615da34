import { Boxes, Tags } from 'lucide-react';
import type { Feature } from '../../panels/feature.ts';
import { LabelPicker } from './label-picker.tsx';
import './voxelize.css';

export const feature: Feature = {
  tools: {
    voxelize: { icon: Boxes },
    labels: { icon: Tags, Settings: LabelPicker },
  },
};
