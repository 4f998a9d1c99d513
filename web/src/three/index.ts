export * from './effects.js';
export type { PartSource } from './receivers.js';
