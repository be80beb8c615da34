import { ColorManagement, LinearSRGBColorSpace, WebGLRenderer } from 'three';
import { notify } from '../jobs/notices.ts';

// Colours are shown as the files give them, with no conversion on the way in or out.
ColorManagement.enabled = false;

export function drawsInSoftware(): boolean {
  const context = new OffscreenCanvas(1, 1).getContext('webgl2');
  const info = context?.getExtension('WEBGL_debug_renderer_info');
  const name = info ? String(context?.getParameter(info.UNMASKED_RENDERER_WEBGL)) : '';
  context?.getExtension('WEBGL_lose_context')?.loseContext();
  return /swiftshader|llvmpipe|basic render/i.test(name);
}

export function createRenderer(canvas: OffscreenCanvas, antialias: boolean): WebGLRenderer | null {
  try {
    const renderer = new WebGLRenderer({ canvas, antialias, powerPreference: 'high-performance' });
    renderer.outputColorSpace = LinearSRGBColorSpace;
    renderer.autoClear = false;
    renderer.info.autoReset = false;
    return renderer;
  } catch {
    notify('error', 'WebGL 2 is not available, so nothing can be drawn. Tools and exports still work.');
    return null;
  }
}
