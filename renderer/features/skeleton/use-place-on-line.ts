import { useEffect, useEffectEvent, useRef } from 'react';
import { type PlotSample, sampleNear } from '../../../compute/display/plots/samples.ts';
import type { Layer } from '../../../compute/geometry/layer.ts';
import { length, subtract, type Vec3 } from '../../../compute/geometry/vector.ts';
import { seekPath } from '../../viewport/path-player.ts';
import { fromView, toView } from '../../viewport/pick-point.ts';
import { useViewStatus } from '../../viewport/view-status.ts';

interface MeasuredLine {
  line: Layer;
  /** Of its diameter, by the distance along it. */
  samples: PlotSample[];
  /** The distance to begin at. */
  start: number | undefined;
  /** The layer whose coordinates the crosshair has. */
  sliced: Layer;
  isStraightened: boolean;
}

/**
 * Keeps the crosshair, a plot's cursor and a flight at one place on a centre line. Returns the sample there, unless the
 * crosshair has left the vessel, and the function that goes to a distance along the line.
 */
export function usePlaceOnLine({
  line,
  samples,
  start,
  sliced,
  isStraightened,
}: MeasuredLine): [PlotSample | undefined, (distance: number) => void] {
  const crosshair = useViewStatus((status) => status.crosshair);
  const flown = useViewStatus(({ flight }) => (flight?.path.title === line.name ? flight.at : undefined));
  const total = samples[samples.length - 1].x;
  const sampleAt = (point: Vec3): PlotSample | undefined => {
    if (isStraightened) return sampleNear(samples, point[2]);
    const own = fromView(line, toView(sliced, point));
    const nearest = sampleNear(samples, own);
    return nearest?.position && length(subtract(nearest.position, own)) <= 2 * nearest.y ? nearest : undefined;
  };
  const aim = (distance: number): void => {
    const { x = 0, position } = sampleNear(samples, distance) ?? {};
    if (position)
      useViewStatus.setState({ crosshair: isStraightened ? [0, 0, x] : fromView(sliced, toView(line, position)) });
  };
  const goTo = (distance: number): void => {
    const { flight } = useViewStatus.getState();
    if (flight && flown !== undefined) seekPath(flight.path, distance / total);
    else aim(distance);
  };

  const place = crosshair && sampleAt(crosshair);
  // The crosshair is lost on the way into a straightened scan and out of it, but the place is not.
  const last = useRef(start);
  const aimAt = useEffectEvent((distance: number | undefined) => distance !== undefined && aim(distance));
  // biome-ignore lint/correctness/useExhaustiveDependencies: it runs for each change of space
  useEffect(() => void aimAt(last.current), [isStraightened]);
  useEffect(() => void aimAt(flown && flown * total), [flown, total]);
  const distance = place?.x;
  useEffect(() => {
    last.current = distance ?? last.current;
  }, [distance]);
  return [place, goTo];
}
