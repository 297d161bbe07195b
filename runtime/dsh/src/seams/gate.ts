/** Puts Stockade's gates before dsh's tools and after them. This is the one seam that fails closed. */

import type { ToolExecution } from '@deepseek-ai/dsh-tools';
import type { Bridge } from '../bridge.ts';
import type { Launch } from '../connection.ts';
import { gatesCovering } from '../coverage.ts';
import { printable } from '../printable.ts';
import type { Ruling } from '../protocol.ts';
import { redact, Withheld } from '../redaction.ts';

const UNCHECKED = 'Stockade withheld this result, because the gate that checks it could not be reached.';

export function attachGate(bridge: Bridge, launch: Launch): void {
  const { ctx, notices } = bridge;

  // Outermost, since a listener that allows a call skips those after it.
  ctx.on(
    'tools/pre-execute',
    async (exec, next) => {
      const gates = await gatesCovering(bridge, launch, exec.name, exec.signal);
      if (gates.length === 0) return next();
      const { ruling, reason, plugin } = await ruleOn(bridge, exec);
      if (ruling === 'pass') return next();

      const why = printable(`${plugin ?? gates.map((gate) => gate.plugin).join(', ')}: ${reason ?? ruling}`);
      if (ruling === 'deny') return { kind: 'deny', reason: why };
      const others = await next();
      if (others.kind === 'deny') return others;
      // Where nobody can be asked, dsh refuses the call and drops the reason.
      notices.report([{ level: 'warning', message: `${exec.name} needs your approval. ${why}` }]);
      return { kind: 'ask', reason: why };
    },
    { prepend: true },
  );

  // A refusal also comes by as a result, but holds nothing to check.
  const ran = new WeakSet<ToolExecution>();
  ctx.on(
    'tools/execute',
    (exec, next) => {
      ran.add(exec);
      return next();
    },
    { prepend: true },
  );

  // Not outermost: dsh's spill policy is, and must save to its file only what is left after this.
  ctx.on('tools/post-execute', async (exec, result, next) => {
    const decision = await next();
    if (!ran.has(exec)) return decision;
    const gates = await gatesCovering(bridge, launch, exec.name, exec.signal);
    if (!gates.some(({ results }) => results)) return decision;
    try {
      return { additionalContexts: decision.additionalContexts, ...(await redact(bridge, exec, result, decision)) };
    } catch (error) {
      if (!(error instanceof Withheld)) notices.failed(`check a result of ${exec.name}`, error, exec.signal);
      return {
        kind: 'block',
        feedback: [{ type: 'text', text: error instanceof Withheld ? error.message : UNCHECKED }],
      };
    }
  });
}

async function ruleOn({ server, workspaces, notices }: Bridge, exec: ToolExecution): Promise<Ruling> {
  try {
    const call = { ...workspaces.placeOf(exec.agent), tool: exec.name, arguments: exec.arguments };
    return await server.request('gate/call', call, exec.signal);
  } catch (error) {
    notices.failed(`check a call of ${exec.name}`, error, exec.signal);
    return { ruling: 'ask', reason: 'this gate could not be reached' };
  }
}
