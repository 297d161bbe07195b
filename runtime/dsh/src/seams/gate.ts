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

  const checked = new WeakSet<ToolExecution>();
  // Outermost, since a listener that allows a call skips those after it.
  ctx.on(
    'tools/pre-execute',
    async (exec, next) => {
      const objection = await objectionTo(bridge, launch, exec);
      checked.add(exec);
      if (!objection) return next();
      if (objection.kind === 'deny') return objection;
      const others = await next();
      if (others.kind === 'deny') return others;
      // Where nobody can be asked, dsh refuses the call and drops the reason.
      notices.report([{ level: 'warning', message: `${exec.name} needs your approval. ${objection.reason}` }]);
      return objection;
    },
    { prepend: true },
  );

  // A refusal also comes by as a result, but holds nothing to check.
  const ran = new WeakSet<ToolExecution>();
  ctx.on(
    'tools/execute',
    async (exec, next) => {
      // A listener that was prepended later has allowed the call. It is too late to ask the user.
      const objection = checked.has(exec) ? undefined : await objectionTo(bridge, launch, exec);
      if (objection) throw new Error(objection.reason);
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

async function objectionTo(
  bridge: Bridge,
  launch: Launch,
  exec: ToolExecution,
): Promise<{ kind: 'ask' | 'deny'; reason: string } | undefined> {
  const gates = await gatesCovering(bridge, launch, exec.name, exec.signal);
  if (gates.length === 0) return undefined;
  const { ruling, reason, plugin = gates.map((gate) => gate.plugin).join(', ') } = await ruleOn(bridge, exec);
  if (ruling === 'pass') return undefined;
  return { kind: ruling === 'deny' ? 'deny' : 'ask', reason: printable(`${plugin}: ${reason ?? ruling}`) };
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
