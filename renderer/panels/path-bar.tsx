import { Pause, Play, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { viewer } from '../viewport/editor-viewer.ts';
import { seekPath, setPlaying, usePathPlayer } from '../viewport/path-player.ts';

export function PathBar(): ReactElement | undefined {
  const { path, at, isPlaying } = usePathPlayer();
  if (!path) return undefined;
  const scrub = (to: number): void => {
    setPlaying(false);
    seekPath(to);
  };
  return (
    <section className="view-bar" aria-label="Path">
      <span>{path.title}</span>
      <button
        type="button"
        className="icon"
        aria-label={isPlaying ? 'Pause' : 'Play'}
        onClick={() => setPlaying(!isPlaying)}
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
        onChange={({ target }) => scrub(target.valueAsNumber)}
      />
      <button type="button" className="icon" aria-label="Leave the path" onClick={() => viewer.lookThrough(undefined)}>
        <X size={15} />
      </button>
    </section>
  );
}
