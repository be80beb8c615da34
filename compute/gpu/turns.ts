import aloneSource from './turns-alone.wgsl?raw';
import subgroupSource from './turns-subgroup.wgsl?raw';

/** It must come first in a kernel's source. */
export function turnsSource(hasSubgroups: boolean): string {
  return hasSubgroups ? subgroupSource : aloneSource;
}
