export const SMOOTHING_ROUNDS = 16;
