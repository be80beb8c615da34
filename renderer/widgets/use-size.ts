import { type RefCallback, useCallback, useState } from 'react';

/** The size in pixels of the element that is given the `ref`. It is zero until that has been laid out. */
export function useSize(): [size: [width: number, height: number], ref: RefCallback<HTMLElement>] {
  const [size, setSize] = useState<[number, number]>([0, 0]);
  const ref = useCallback((host: HTMLElement) => {
    const observer = new ResizeObserver(() => setSize([host.clientWidth, host.clientHeight]));
    observer.observe(host);
    return () => observer.disconnect();
  }, []);
  return [size, ref];
}
