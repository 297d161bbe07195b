/**
 * Puts Stockade's sections in dsh's system prompt.
 *
 * dsh wants a section's text synchronously, fails the turn on any `{{braces}}` in it, and forgets its order once the
 * prompt is assembled. So an empty marker holds each place, and is then swapped for references to variables, whose
 * values dsh does not scan.
 */

import type { Context } from '@deepseek-ai/cordis';
import type { Agent } from '@deepseek-ai/dsh-agent';
import type { AssembleContext, AssembledSection, PromptAssembly } from '@deepseek-ai/dsh-system-prompt';
import type { Bridge } from '../bridge.ts';
import type { Section } from '../protocol.ts';

const MARKER = 'stockade:order:';
const RULES_ORDER = 10150;

export function attachPrompt({ ctx, server, workspaces, notices }: Bridge): void {
  const markers = new Markers(ctx);
  const lastGood = new WeakMap<Agent, Section[]>();

  /** While the server is down, an agent keeps the rules that it had. */
  const sectionsFor = async ({ agent, signal }: AssembleContext): Promise<Section[]> => {
    try {
      const { sections } = await server.request('prompt/sections', workspaces.placeOf(agent), signal);
      if (agent) lastGood.set(agent, sections);
      return sections;
    } catch (error) {
      notices.failed('read the prompt sections', error, signal);
      return (agent && lastGood.get(agent)) ?? [];
    }
  };

  ctx.on('system-prompt/assemble', async (_assembly, context, next) => {
    if (markers.isProbe(context)) return next();
    const [assembly, sections] = await Promise.all([next(), sectionsFor(context)]);
    // Another plugin may already say the same under the same name, as dsh-personal-system-rules does.
    const unsaid = sections.filter(({ name }) => !assembly.sections.some((other) => other.name === name && other.text));
    try {
      const marked = await markers.ensure(
        assembly.sections,
        unsaid.map(({ order }) => order),
        context,
      );
      return fillIn({ ...assembly, sections: marked }, unsaid);
    } catch (error) {
      notices.failed('add the prompt sections', error, context.signal);
      return assembly;
    }
  });
}

function markerName(order: number): string {
  return `${MARKER}${order}`;
}

function fillIn(assembly: PromptAssembly, ours: Section[]): PromptAssembly {
  const variables = { ...assembly.variables };
  const reference = (section: Section): AssembledSection => {
    const variable = `stockade_${ours.indexOf(section)}`;
    variables[variable] = section.text;
    return { name: section.name, text: `{{${variable}}}` };
  };
  const sections = assembly.sections.flatMap((section) =>
    section.name.startsWith(MARKER)
      ? ours.filter(({ order }) => markerName(order) === section.name).map(reference)
      : section,
  );
  return { ...assembly, sections, variables };
}

/** One empty section for each order in use. */
class Markers {
  readonly #ctx: Context;
  readonly #probes = new WeakSet<AssembleContext>();
  #disposers: (() => void)[] = [];

  constructor(ctx: Context) {
    this.#ctx = ctx;
    this.#register([RULES_ORDER]);
  }

  isProbe(context: AssembleContext): boolean {
    return this.#probes.has(context);
  }

  /** Returns `sections` with a marker for each order. A new order's place is learnt by assembling once more. */
  async ensure(sections: AssembledSection[], orders: number[], context: AssembleContext): Promise<AssembledSection[]> {
    const missing = [...new Set(orders)]
      .map(markerName)
      .filter((marker) => !sections.some(({ name }) => name === marker));
    if (missing.length === 0) return sections;

    this.#register(orders);
    const probe = { ...context };
    this.#probes.add(probe);
    const layout = (await this.#ctx.systemPrompt.assemble(probe)).sections.map(({ name }) => name);

    const marked = [...sections];
    for (const marker of missing) {
      const follower = marked.findIndex(({ name }) => layout.indexOf(name) > layout.indexOf(marker));
      marked.splice(follower < 0 ? marked.length : follower, 0, { name: marker, text: '' });
    }
    return marked;
  }

  #register(orders: number[]): void {
    for (const dispose of this.#disposers) dispose();
    this.#disposers = [...new Set(orders)].map((order) =>
      this.#ctx.systemPrompt.section({ name: markerName(order), order, text: '' }),
    );
  }
}
