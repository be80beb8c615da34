import * as z from 'zod';
import { MAX_CAMERAS } from '../../../geometry/camera.ts';
import { MAX_IMAGE_SIDE } from '../../../geometry/lens.ts';
import { count, pair, triple, vec3 } from './shared.ts';

const imageSide = z.int().min(1).max(MAX_IMAGE_SIDE);
export const cameras = z
  .object({
    kind: z.literal('cameras'),
    lenses: z.array(
      z.object({
        width: imageSide,
        height: imageSide,
        fx: z.number().positive(),
        fy: z.number().positive(),
        cx: z.number(),
        cy: z.number(),
        radial: vec3,
        rational: vec3,
        tangential: pair,
      }),
    ),
    cameras: z
      .array(z.object({ name: z.string(), lens: count, centre: vec3, rotation: triple(vec3) }))
      .min(1)
      .max(MAX_CAMERAS),
  })
  .refine((set) => set.cameras.every(({ lens }) => lens < set.lenses.length), 'a camera has no lens');
