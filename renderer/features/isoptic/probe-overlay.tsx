import type { KeyboardEvent, PointerEvent, ReactElement } from 'react';
import { Plane, Vector3 } from 'three';
import { coordinate, rounded } from '../../../compute/core/wording.ts';
import type { Vec3 } from '../../../compute/geometry/vector.ts';
import { viewer } from '../../viewport/editor-viewer.ts';
import type { ScreenPoint } from '../../viewport/pointer-input.ts';
import { useRedraw } from '../../viewport/use-redraw.ts';
import type { AngleReading, Probe } from './probe.ts';
import { SilhouetteSphere } from './silhouette-sphere.tsx';

/** In pixels. */
const KEY_MOVES: Record<string, [number, number] | undefined> = {
  ArrowLeft: [-8, 0],
  ArrowRight: [8, 0],
  ArrowUp: [0, -8],
  ArrowDown: [0, 8],
};

interface ProbeProps {
  probe: Probe;
  reading?: AngleReading;
  onMove: (at: Vec3) => void;
}

export function ProbeOverlay({ probe, reading, onMove }: ProbeProps): ReactElement {
  return (
    <div className="probe">
      <ProbeHandle probe={probe} onMove={onMove} />
      <section className="probe-reading" aria-label="Probe reading" aria-busy={reading?.probe !== probe}>
        {reading && <SilhouetteSphere reading={reading} />}
        <output>{reading ? `${rounded(reading.steradians, 4)} sr` : 'Measuring…'}</output>
        <span className="muted">{probe.at.map(coordinate).join(', ')}</span>
      </section>
    </div>
  );
}

/** The handle moves in the plane through the probe that faces the view. */
function ProbeHandle({ probe, onMove }: ProbeProps): ReactElement | undefined {
  useRedraw();
  const spot = viewer.screenPointOf(probe.at);
  if (!spot) return undefined;
  const { left, top } = viewer.canvas.getBoundingClientRect();
  const moveTo = (to: ScreenPoint): void => {
    const facing = viewer.orbit.camera.getWorldDirection(new Vector3());
    const plane = new Plane().setFromNormalAndCoplanarPoint(facing, new Vector3(...probe.at));
    const hit = viewer.rayAt(to).intersectPlane(plane, new Vector3());
    if (hit) onMove(hit.toArray());
  };
  const drag = (event: PointerEvent): void => {
    if (event.currentTarget.hasPointerCapture(event.pointerId)) moveTo(event);
  };
  const nudge = ({ key }: KeyboardEvent): void => {
    const move = KEY_MOVES[key];
    if (move) moveTo({ clientX: spot.clientX + move[0], clientY: spot.clientY + move[1] });
  };
  return (
    <button
      type="button"
      aria-label="Probe's place"
      title="Drag it, or use the arrow keys"
      style={{ left: spot.clientX - left, top: spot.clientY - top }}
      onPointerDown={(event) => event.button === 0 && event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={drag}
      onKeyDown={nudge}
    />
  );
}
