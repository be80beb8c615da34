import { Pause, Play, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { viewer } from '../viewport/editor-viewer.ts';
import { playPath, seekPath } from '../viewport/path-player.ts';
import { useViewStatus } from '../viewport/view-status.ts';

export function PathBar(): ReactElement | undefined {
  const flight = useViewStatus((status) => status.flight);
  if (!flight) return undefined;
  const { path, at, isPlaying } = flight;
  return (
    <section className="view-bar" aria-label="Path">
      <span>{path.title}</span>
      <button
        type="button"
        className="icon"
        aria-label={isPlaying ? 'Pause' : 'Play'}
        onClick={() => (isPlaying ? seekPath(path, at) : playPath(path, at < 1 ? at : 0))}
      >
        {isPlaying ? <Pause size={15} /> : <Play size={15} />}
      </button>
      <input
        type="range"
        aria-label="Place on the path"
        min={0}
        max={1}
        step={0.001}
        value={at}
        onChange={({ target }) => seekPath(path, target.valueAsNumber)}
      />
      <button type="button" className="icon" aria-label="Leave the path" onClick={() => viewer.lookThrough(undefined)}>
        <X size={15} />
      </button>
    </section>
  );
}
