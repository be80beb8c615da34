import { create } from 'zustand';
import type { Layer } from '../../../compute/geometry/layer.ts';
import type { Vec3 } from '../../../compute/geometry/vector.ts';
import { solidAngle } from '../../../compute/tools/solid-angle/declaration.ts';
import { askTool } from '../../document/tool-actions.ts';

export interface Probe {
  layer: Layer;
  at: Vec3;
  measure: string;
}

export interface Reading {
  /** The probe as it was when this was measured. */
  probe: Probe;
  steradians: number;
  outline: number[];
}

export const useProbe = create<{ probe?: Probe; reading?: Reading }>(() => ({}));

let isMeasuring = false;

/** With undefined, puts it away. */
export function placeProbe(probe: Probe | undefined): void {
  useProbe.setState(({ reading }) => ({
    probe,
    reading: reading?.probe.layer.id === probe?.layer.id ? reading : undefined,
  }));
  if (!isMeasuring) void measureLatest();
}

/** One job at a time. The places that a drag passes meanwhile are skipped. */
async function measureLatest(): Promise<void> {
  isMeasuring = true;
  for (let { probe } = useProbe.getState(); probe; ) {
    const asked = probe;
    const { layer, at, measure } = asked;
    const succeeded = await askTool(solidAngle, [layer], { at, measure, outline: true }, ({ report: { facts } }) => {
      const reading = { probe: asked, steradians: Number(facts.steradians), outline: facts.outline as number[] };
      if (useProbe.getState().probe?.layer.id === layer.id) useProbe.setState({ reading });
    });
    if (!succeeded) useProbe.setState({ probe: undefined, reading: undefined });
    ({ probe } = useProbe.getState());
    if (probe === asked) break;
  }
  isMeasuring = false;
}
