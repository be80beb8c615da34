import { type ReactElement, useEffect, useState } from 'react';
import { listed } from '../../compute/core/wording.ts';
import { fileNameOf } from '../../compute/formats/io/paths.ts';
import { READABLE_FORMATS } from '../../compute/formats/registry.ts';
import { SAMPLES } from '../../resources/samples/catalogue.ts';
import { bridge } from '../bridge.ts';
import { runCommand } from './commands.ts';
import { openPaths, openSample } from './files/file-actions.ts';
import { GUIDES } from './guides.ts';

const READABLE = READABLE_FORMATS.map(({ name }) => name);
const MAX_RECENT_SHOWN = 4;

export function StartScreen(): ReactElement {
  const [recent, setRecent] = useState<string[]>([]);
  useEffect(() => void bridge.recentFiles().then(setRecent), []);
  return (
    <section className="start-screen" aria-label="Start">
      <h1>Meshwright</h1>
      <p className="muted">Open a mesh, a point cloud, a scan or a project, or drop it on this window.</p>
      <div className="button-row">
        <button type="button" className="primary" onClick={() => runCommand('open')}>
          Open a file…
        </button>
        <button
          type="button"
          title="A DICOM disc, tiles of a cloud or a camera model"
          onClick={() => runCommand('openFolder')}
        >
          Open a folder…
        </button>
      </div>
      <h3>Or be led through a job, on a sample</h3>
      <div className="samples">
        {SAMPLES.filter(({ id }) => GUIDES[id]).map((sample) => (
          <button key={sample.id} type="button" onClick={() => void openSample(sample)}>
            <strong>{sample.title}</strong>
            <span className="muted">{sample.description}</span>
          </button>
        ))}
      </div>
      <div className="further-samples">
        <span className="muted">More samples:</span>
        {SAMPLES.filter(({ id }) => !GUIDES[id]).map((sample) => (
          <button
            key={sample.id}
            type="button"
            className="quiet"
            title={sample.description}
            onClick={() => void openSample(sample)}
          >
            {sample.title}
          </button>
        ))}
      </div>
      {recent.length > 0 && (
        <>
          <h3>Recent</h3>
          <div className="recent-files">
            {recent.slice(0, MAX_RECENT_SHOWN).map((path) => (
              <button key={path} type="button" className="quiet" title={path} onClick={() => void openPaths([path])}>
                {fileNameOf(path)}
              </button>
            ))}
          </div>
        </>
      )}
      <p className="muted formats">Opens {listed([...new Set(READABLE)], 'and')}.</p>
    </section>
  );
}
