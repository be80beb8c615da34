/** Chromium's switches, each with its value if it has one. */
export function switchesFor(platform: NodeJS.Platform): [name: string, value?: string][] {
  return [
    // Only Linux gates WebGPU. The switch also turns off the blocklist of faulty drivers, which the others keep.
    ...(platform === 'linux' ? [['enable-unsafe-webgpu'] as [string]] : []),
    // Drawing without a graphics card is gated because of hostile web pages. None is ever loaded here.
    ['enable-unsafe-swiftshader'],
    // A laptop would otherwise give Chromium the weaker of its two GPUs.
    ['force_high_performance_gpu'],
    // The compute worker's threads share memory. Isolation headers do not give that on the app's own scheme.
    ['enable-features', 'SharedArrayBuffer'],
    // A lost device must fail one job, and not switch the GPU off for the rest of the run.
    ['disable-gpu-process-crash-limit'],
    // Whatever asks, no name is looked up, and that includes the system's search for a proxy.
    ['host-resolver-rules', 'MAP * ~NOTFOUND'],
    ['no-proxy-server'],
  ];
}
