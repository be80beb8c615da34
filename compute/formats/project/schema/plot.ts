import * as z from 'zod';
import { type Plot, SERIES_STYLES } from '../../../geometry/plot.ts';
import { DIMENSIONS } from '../../../geometry/report.ts';

const axis = z.object({ label: z.string(), dimension: z.enum(DIMENSIONS).optional() });

export const plot: z.ZodType<Plot> = z.object({
  title: z.string(),
  x: axis,
  y: axis,
  series: z.array(
    z.object({
      name: z.string(),
      style: z.enum(SERIES_STYLES),
      x: z.array(z.number()),
      y: z.array(z.number().nullable()),
      positions: z.array(z.number()).optional(),
    }),
  ),
  isToScale: z.boolean().optional(),
  band: z.tuple([z.number(), z.number()]).optional(),
  marks: z.array(z.object({ label: z.string(), x: z.number() })).optional(),
});
