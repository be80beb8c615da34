import type { ReactElement } from 'react';
import { SAMPLES } from '../../resources/samples/catalogue.ts';
import { openSample } from '../document/file-actions.ts';
import { runCommand } from '../shell/commands.ts';

export function StartScreen(): ReactElement {
  return (
    <section className="start-screen" aria-label="Start">
      <h1>Meshwright</h1>
      <p className="muted">Open a mesh, a point cloud or a project, or drop it on this window.</p>
      <button type="button" className="primary" onClick={() => runCommand('open')}>
        Open a file…
      </button>
      <p className="muted">STL, OBJ, PLY, glTF, LAS, binvox and COLMAP text</p>
      <h3>Or try a sample</h3>
      <div className="samples">
        {SAMPLES.map((sample) => (
          <button key={sample.id} type="button" onClick={() => void openSample(sample)}>
            <strong>{sample.title}</strong>
            <span className="muted">{sample.description}</span>
          </button>
        ))}
      </div>
    </section>
  );
}
