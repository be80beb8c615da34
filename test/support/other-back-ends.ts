// Direct3D and Metal cannot run here, but their languages can be written, which finds what they cannot take.
import { parseWgsl, validate, writeHlsl, writeMsl } from 'naga-wasm';

/** naga has subgroups with no directive and no election, and its writers take no overrides. */
function plainSource({ source, constants }) {
  return source
    .replace('enable subgroups;', 'fn subgroupElect() -> bool { return subgroupExclusiveAdd(1u) == 0u; }')
    .replace(/^override (\w+)(: \w+)?(?: = ([^;]+))?;/gm, (_, name, type = '', fallback) => {
      const isSwitch = type.includes('bool') || /^(true|false)$/.test(fallback);
      const value = name in constants ? (isSwitch ? Boolean(constants[name]) : constants[name]) : fallback;
      const cast = !type && name in constants && /^\d+u$/.test(fallback) ? 'u' : '';
      return `const ${name}${type} = ${value ?? (isSwitch ? false : 0)}${cast};`;
    });
}

/** Throws unless every kernel that a device has compiled can be written as HLSL and MSL. */
export function translateKernelsOf(gpu) {
  // The 64-bit atomics are Dawn's own extension. A kernel in plain WGSL stands in for them, and is translated.
  const kernels = [...gpu.pipelines.keys()].filter(({ source }) => !source.includes('atomic_vec2u'));
  const faults = [];
  for (const [source, { entryPoint }] of new Map(kernels.map((kernel) => [plainSource(kernel), kernel]))) {
    try {
      const module = parseWgsl(source);
      const info = validate(module);
      writeHlsl(module, info, { shaderModel: '6_0' });
      writeMsl(module, info, { langVersion: [2, 1] });
      info.free();
      module.free();
    } catch (error) {
      faults.push(`${entryPoint}: ${error.formatted ?? error}`);
    }
  }
  if (faults.length > 0) throw new Error(faults.join('\n'));
}
