import { Boxes, Contrast, Tags } from 'lucide-react';
import { testedAttribute } from '../../../compute/tools/threshold/tested.ts';
import type { Feature } from '../../panels/feature.ts';
import { LabelPicker } from './label-picker.tsx';
import { ValueRange } from './value-range.tsx';
import './voxelize.css';

export const feature: Feature = {
  tools: {
    voxelize: { icon: Boxes },
    labels: { icon: Tags, Settings: LabelPicker },
    threshold: {
      icon: Contrast,
      Settings: ValueRange,
      // A scan's mask has no values left to test.
      goesBackFrom: ({ data }) => data.kind === 'voxels' && !testedAttribute(data),
    },
  },
};
