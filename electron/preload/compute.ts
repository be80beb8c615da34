import { COMPUTE_PORTS } from '../contract/bridge.ts';
import { forwardPorts } from './forward-ports.ts';

forwardPorts(COMPUTE_PORTS);
