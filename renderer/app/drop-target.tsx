import { type ReactElement, useEffect, useState } from 'react';
import { bridge } from '../bridge.ts';
import { openPaths } from './files/file-actions.ts';

/** Takes files dropped anywhere in the window, and leaves the dragging of panels alone. */
export function DropTarget(): ReactElement | null {
  const [isOver, setIsOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const onFiles = (type: 'dragover' | 'dragleave' | 'drop', react: (event: DragEvent) => void): void =>
      window.addEventListener(
        type,
        (event) => {
          if (!event.dataTransfer?.types.includes('Files')) return;
          event.preventDefault();
          event.stopPropagation();
          react(event);
        },
        { capture: true, signal: listening.signal },
      );
    onFiles('dragover', () => setIsOver(true));
    onFiles('dragleave', ({ relatedTarget }) => setIsOver(relatedTarget !== null));
    onFiles('drop', ({ dataTransfer }) => {
      setIsOver(false);
      void bridge.acceptDrop([...(dataTransfer?.files ?? [])]).then(openPaths);
    });
    return () => listening.abort();
  }, []);
  return isOver ? <div className="drop-target">Drop to open</div> : null;
}
