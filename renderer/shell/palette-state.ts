import { create } from 'zustand';

export const usePalette = create(() => ({ isOpen: false }));
