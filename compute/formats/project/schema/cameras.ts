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
        radial8: z.number().optional(),
        fisheye: z.boolean().optional(),
        prism: pair.optional(),
        skew: z.number().optional(),
      }),
    ),
    cameras: z
      .array(z.object({ name: z.string(), lens: count, centre: vec3, rotation: triple(vec3) }))
      .min(1)
      .max(MAX_CAMERAS),
    frame: z
      .object({
        isEarthCentred: z.boolean().optional(),
        topocentricOrigin: vec3.optional(),
        offset: vec3.optional(),
        system: z.string().optional(),
      })
      .optional(),
  })
  .refine((set) => set.cameras.every(({ lens }) => lens < set.lenses.length), 'a camera has no lens');
