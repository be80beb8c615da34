import { Paintbrush, ScanEye } from 'lucide-react';
import type { Feature } from '../../panels/feature.ts';

export const feature: Feature = {
  tools: {
    occlusion: { icon: ScanEye },
    colorize: { icon: Paintbrush },
  },
};
