import { defineTurnEnd, log } from '#stockade';

export const turnEnd = defineTurnEnd({
  turnEnded({ number, reason, steps }) {
    log.info(`turn ${number} ${reason} after ${steps} step(s)`);
  },
});
