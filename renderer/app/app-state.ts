import type { SerializedDockview } from 'dockview-react';
import { createElement, Fragment, type ReactElement } from 'react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';

interface AppState {
  theme: 'dark' | 'light';
  layout?: SerializedDockview;
  /** The modal dialog that is open, with the function that dismisses it. */
  dialog?: { element: ReactElement; dismiss: () => void };
}

/** The window's own state, whatever the project. The theme and the layout last from one start to the next. */
export const useApp = create<AppState>()(
  persist((): AppState => ({ theme: 'dark' }), {
    name: 'preferences',
    partialize: ({ theme, layout }) => ({ theme, layout }),
  }),
);

export function toggleTheme(): void {
  useApp.setState(({ theme }) => ({ theme: theme === 'dark' ? 'light' : 'dark' }));
}

/** Shows a modal dialog until it answers. The menus still work meanwhile, so a later dialog dismisses an earlier one. */
export function askInDialog<Answer>(
  render: (answer: (given?: Answer) => void) => ReactElement,
): Promise<Answer | undefined> {
  useApp.getState().dialog?.dismiss();
  return new Promise((resolve) => {
    const answer = (given?: Answer): void => {
      if (useApp.getState().dialog === dialog) useApp.setState({ dialog: undefined });
      resolve(given);
    };
    const dialog = {
      element: createElement(Fragment, { key: crypto.randomUUID() }, render(answer)),
      dismiss: () => answer(),
    };
    useApp.setState({ dialog });
  });
}
