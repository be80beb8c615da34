import { createRoot } from 'react-dom/client';
import 'dockview-react/dist/styles/dockview.css';
import './styles/theme.css';
import './styles/shell.css';
import './styles/panels.css';
import './styles/tools.css';
import './styles/viewport.css';
import './styles/view-aids.css';
import { bridge } from './bridge.ts';
import { startAutosave } from './document/autosave.ts';
import { openPaths } from './document/file-actions.ts';
import { App } from './shell/app.tsx';
import { connectWindow } from './shell/commands.ts';

createRoot(document.getElementById('root') as HTMLElement).render(<App />);
connectWindow();
bridge.on('open', (paths) => void openPaths(paths));
void startAutosave().then(bridge.takeStartupFiles).then(openPaths);
