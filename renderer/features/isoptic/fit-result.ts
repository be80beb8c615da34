import { useEffect } from 'react';
import type { Layer } from '../../../compute/geometry/layer.ts';
import { viewer } from '../../viewport/editor-viewer.ts';

const fittedIds = new Set<string>();

/** A surface or a path lies well outside its object, so the view widens when it first appears. */
export function FitResult({ result }: { result: Layer }): undefined {
  useEffect(() => {
    if (!fittedIds.has(result.id)) viewer.fit([result], true);
    fittedIds.add(result.id);
  }, [result]);
}
