import { setTimeout as pause } from 'node:timers/promises';

/** Only here so that a condition that never comes fails with its name. */
const PATIENCE_MS = 60_000;

/** Waits until `condition` gives something truthy, and returns that. */
export async function until(what, condition) {
  const deadline = performance.now() + PATIENCE_MS;
  while (performance.now() < deadline) {
    const value = await condition();
    if (value) return value;
    await pause(25);
  }
  throw new Error(`gave up waiting until ${what}`);
}
