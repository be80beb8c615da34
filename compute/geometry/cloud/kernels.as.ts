export * from './fields.as';
export * from './order.as';
export * from './points.as';
