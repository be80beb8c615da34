/** The attribute that holds each point's or vertex's distance from the reference. */
export const DISTANCE = 'distance';
