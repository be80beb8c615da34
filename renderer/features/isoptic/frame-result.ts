import { useEffect } from 'react';
import type { Layer } from '../../../compute/geometry/layer.ts';
import { viewer } from '../../viewport/editor-viewer.ts';

const framedIds = new Set<string>();

/** A surface or a path lies well outside its object, so the view widens when it first appears. */
export function FrameResult({ result }: { result: Layer }): undefined {
  useEffect(() => {
    if (!framedIds.has(result.id)) viewer.frame([result], true);
    framedIds.add(result.id);
  }, [result]);
}
