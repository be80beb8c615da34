import { cameraPath } from '../camera-path/declaration.ts';
import { coverage } from '../coverage/declaration.ts';
import type { ToolGroup } from '../declaration.ts';
import { isoptic } from '../isoptic/declaration.ts';
import { solidAngle, solidAngleSlice } from '../solid-angle/declaration.ts';

export const VIEWS: ToolGroup = { title: 'Views', tools: [isoptic, solidAngle, solidAngleSlice, cameraPath, coverage] };
