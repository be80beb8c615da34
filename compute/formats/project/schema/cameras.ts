import * as z from 'zod';
import { MAX_CAMERAS } from '../../../geometry/camera.ts';
import { MAX_IMAGE_SIDE } from '../../../geometry/lens.ts';
import { POINT_FIELDS, TRIPLE_BYTES } from '../../../geometry/sparse-model.ts';
import { blob, count, pair, SIZE_MISMATCH, triple, vector } from './shared.ts';

const sparseModel = z
  .object({
    firstCamera: count,
    firstLens: count,
    images: z.array(z.object({ id: z.number(), keypoints: count })),
    lenses: z.array(z.object({ id: z.number(), model: z.string() })),
    keypoints: blob,
    pointCount: count,
    lastPointId: z.number().min(0),
    positions: blob,
    points: blob,
    tracks: blob,
  })
  .refine(
    ({ images, keypoints, pointCount, positions, points }) =>
      keypoints.bytes === TRIPLE_BYTES * images.reduce((sum, image) => sum + image.keypoints, 0) &&
      positions.bytes === TRIPLE_BYTES * pointCount &&
      points.bytes === 8 * POINT_FIELDS * pointCount,
    SIZE_MISMATCH,
  );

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
        radial: vector,
        rational: vector,
        tangential: pair,
        tangentialGrowth: pair.optional(),
        radial8: z.number().optional(),
        fisheye: z.boolean().optional(),
        prism: pair.optional(),
        skew: z.number().optional(),
        unapplied: z.array(z.object({ name: z.string(), pixels: z.number().optional() })).optional(),
      }),
    ),
    cameras: z
      .array(z.object({ name: z.string(), lens: count, centre: vector, rotation: triple(vector) }))
      .min(1)
      .max(MAX_CAMERAS),
    frame: z
      .object({
        isEarthCentred: z.boolean().optional(),
        topocentricOrigin: vector.optional(),
        offset: vector.optional(),
        system: z.string().optional(),
      })
      .optional(),
    sparseModels: z.array(sparseModel).optional(),
  })
  .refine((set) => set.cameras.every(({ lens }) => lens < set.lenses.length), 'a camera has no lens')
  .refine(
    ({ cameras, lenses, sparseModels = [] }) =>
      sparseModels.every(
        (model) =>
          model.firstCamera + model.images.length <= cameras.length &&
          model.firstLens + model.lenses.length <= lenses.length,
      ),
    SIZE_MISMATCH,
  );
