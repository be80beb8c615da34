import { useEffect, useState } from 'react';
import { describeError } from '../../../compute/core/errors.ts';
import { emptyTally, tallyRounds } from '../../../compute/display/cloud-tally.ts';
import type { Attribute } from '../../../compute/geometry/attribute.ts';
import type { CloudData } from '../../../compute/geometry/cloud/cloud.ts';
import { notify } from '../../jobs/notices.ts';
import { CloudReader } from '../../viewport/cloud/cloud-reader.ts';

export interface LabelCount {
  value: number;
  count: number;
}

/** The labels that a cloud's points have. They are counted in the background, so the list may grow. */
export function useLabels(data: CloudData, attribute: Attribute): LabelCount[] {
  const [found, setFound] = useState<{ attribute: Attribute; labels: LabelCount[] }>();
  useEffect(() => {
    const colouring = { data, colorBy: attribute.name, up: 'z' as const };
    const reader = new CloudReader(colouring, 0);
    let isWanted = true;
    const countAll = async (): Promise<void> => {
      let tally = emptyTally(colouring);
      for (const chunks of tallyRounds(data)) {
        tally = tally && (await reader.addToTally(chunks, tally));
        if (!tally || !isWanted) return;
        const all = tally.counts.map((count, bin) => ({ value: attribute.range[0] + bin, count }));
        setFound({ attribute, labels: all.filter(({ count }) => count > 0) });
      }
    };
    countAll().catch((error: unknown) => notify('error', `Count the classes: ${describeError(error)}`));
    return () => {
      isWanted = false;
      reader.cancel();
    };
  }, [data, attribute]);
  return found?.attribute === attribute ? found.labels : [];
}
