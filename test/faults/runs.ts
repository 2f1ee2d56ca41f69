/** How many times a fault is tried: a few in the usual tests, and many under `npm run test:faults`. */
export const runs = (quick, long) => (process.env.FAULTS === 'long' ? long : quick);
