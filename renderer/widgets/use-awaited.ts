import { useEffect, useState } from 'react';

/** What `load` gives for `key`, once it has. `load` must be the same function at every render. */
export function useAwaited<Key, Value>(key: Key | undefined, load: (key: Key) => Promise<Value>): Value | undefined {
  const [loaded, setLoaded] = useState<{ key: Key; value: Value }>();
  useEffect(() => {
    let isWanted = true;
    if (key !== undefined) void load(key).then((value) => isWanted && setLoaded({ key, value }));
    return () => {
      isWanted = false;
    };
  }, [key, load]);
  return loaded?.key === key ? loaded?.value : undefined;
}
