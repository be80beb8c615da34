import type { SerializedDockview } from 'dockview-react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';

/** What the app remembers from one start to the next, whatever the project. */
interface Preferences {
  theme: 'dark' | 'light';
  layout?: SerializedDockview;
}

export const usePreferences = create<Preferences>()(
  persist((): Preferences => ({ theme: 'dark' }), { name: 'preferences' }),
);

export function toggleTheme(): void {
  usePreferences.setState(({ theme }) => ({ theme: theme === 'dark' ? 'light' : 'dark' }));
}
