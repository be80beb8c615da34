// What `import … from 'meshwright'` gives. Each name here is a lasting promise: see api.d.ts.
export { formats, tools } from './catalogue.ts';
export { createSession } from './session.ts';
