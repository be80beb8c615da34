import * as z from 'zod';
import { SCALAR_BYTES, type ScalarType } from '../../../core/scalars.ts';
import { type Attribute, elementBytes } from '../../../geometry/attribute.ts';

export const count = z.int().min(0);
export const pair = z.tuple([z.number(), z.number()]);
export const triple = <T extends z.ZodType>(item: T): z.ZodTuple<[T, T, T], null> => z.tuple([item, item, item]);
export const vector = triple(z.number());
export const bounds = z.object({ min: vector, max: vector });
export const blob = z.object({ blob: z.string(), bytes: count });
export const SIZE_MISMATCH = 'its arrays do not match its counts';

export const attribute = z.object({
  name: z.string(),
  type: z.enum(Object.keys(SCALAR_BYTES) as ScalarType[]),
  components: z.int().min(1),
  scaling: z.object({ scale: z.array(z.number()), offset: z.array(z.number()) }).optional(),
  values: blob,
  range: pair,
  diverging: z.object({ reach: z.number().positive(), tolerance: z.number().optional() }).optional(),
});

export function allHold(attributes: Attribute[], elements: number): boolean {
  return attributes.every((item) => item.values.bytes === elements * elementBytes(item));
}
