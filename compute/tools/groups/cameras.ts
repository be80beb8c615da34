import type { ToolGroup } from '../declaration.ts';
import { placeCameras } from '../place-cameras/declaration.ts';

export const CAMERAS: ToolGroup = { title: 'Photos', tools: [placeCameras] };
