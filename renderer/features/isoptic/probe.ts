import { useEffect, useState } from 'react';
import type { Layer } from '../../../compute/geometry/layer.ts';
import type { Vec3 } from '../../../compute/geometry/vector.ts';
import { solidAngle } from '../../../compute/tools/solid-angle/declaration.ts';
import { askTool } from '../../document/tool-actions.ts';

export interface Probe {
  layer: Layer;
  at: Vec3;
  measure: string;
}

export interface AngleReading {
  /** The probe as it was when this was measured. */
  probe: Probe;
  steradians: number;
  outline: number[];
}

/** The latest reading of a probe. One job runs at a time, so the places that a drag passes meanwhile are skipped. */
export function useReading(probe: Probe | undefined, onFailure: () => void): AngleReading | undefined {
  const [reading, setReading] = useState<AngleReading>();
  const [isMeasuring, setMeasuring] = useState(false);
  useEffect(() => {
    if (!probe || isMeasuring || reading?.probe === probe) return;
    const { layer, at, measure } = probe;
    setMeasuring(true);
    void askTool(solidAngle, [layer], { at, measure, outline: true }, ({ report: { facts } }) =>
      setReading({ probe, steradians: Number(facts.steradians), outline: facts.outline as number[] }),
    ).then((succeeded) => {
      if (!succeeded) onFailure();
      setMeasuring(false);
    });
  });
  return reading?.probe.layer.id === probe?.layer.id ? reading : undefined;
}
