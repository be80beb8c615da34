import { useEffect } from 'react';
import { create } from 'zustand';
import type { PointMarksProps } from '../../widgets/point-marks.tsx';

/** What the open editing tool draws over the view. */
export const useMarks = create<{ marks?: PointMarksProps }>(() => ({}));

export function useShownMarks(marks: PointMarksProps): void {
  useEffect(() => {
    useMarks.setState({ marks });
    return () => useMarks.setState({ marks: undefined });
  });
}
