import type { Feature, ToolExtras } from './feature.ts';

/** By the path of each one's file. */
export const FEATURES = Object.entries(
  import.meta.glob<Feature>('./*/feature.tsx', { eager: true, import: 'feature' }),
);

export function extrasOf(tool: string): ToolExtras | undefined {
  return FEATURES.map(([, { tools }]) => tools?.[tool]).find(Boolean);
}
