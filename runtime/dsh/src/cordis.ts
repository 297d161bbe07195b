/** Look-ups in cordis, the plugin framework under dsh. */

import type { Context, Fiber } from '@deepseek-ai/cordis';
import type { Agent } from '@deepseek-ai/dsh-agent';
import type {} from '@deepseek-ai/dsh-agent-presets';

/** `FiberState.ACTIVE`, which cordis declares as a const enum and so does not export. */
const ACTIVE: number = 2;

/** A fiber is one mounted copy of a plugin. */
export function isActive(fiber: Fiber): boolean {
  return fiber.state.valueOf() === ACTIVE;
}

/** Every copy of a plugin, those in presets included. */
export function fibersOf(ctx: Context, pluginName: string): Fiber[] {
  return [...ctx.registry.values()].filter(({ name }) => name === pluginName).flatMap(({ fibers }) => [...fibers]);
}

/** The copy of a service that an agent's preset keeps to itself, if it does. */
export function presetService<K extends 'fs' | 'skills'>(ctx: Context, agent: Agent, name: K): Context[K] | undefined {
  return ctx.get('agentPresets')?.serviceFor(agent, name);
}

/** The service itself. cordis hands each caller a new proxy for it. */
export function unproxied<T extends object>(service: T): T {
  return (Reflect.get(service, Symbol.for('cordis.original')) as T | undefined) ?? service;
}
