/**
 * Has the gates check a tool's result, and applies what they redact.
 *
 * A result has a value, and content that dsh renders from it. The model gets the content. A Code Mode program gets the
 * value, or the message of an error, so there it is not enough to redact the content.
 */

import { isDeepStrictEqual } from 'node:util';
import type { ContentBlock } from '@deepseek-ai/dsh-llm';
import type { JsonValue } from '@deepseek-ai/dsh-session';
import type { PostToolDecision, ToolExecution, ToolExecutionResult } from '@deepseek-ai/dsh-tools';
import type { Bridge } from './bridge.ts';

/** The server's refusal to let a result through. The message is for the model. */
export class Withheld extends Error {}

/** Returns `decision`, which is what dsh's other plugins made of `result`, or a stricter one. */
export async function redact(
  bridge: Bridge,
  exec: ToolExecution,
  result: ToolExecutionResult,
  decision: PostToolDecision,
): Promise<PostToolDecision> {
  const render = (value: JsonValue): ContentBlock[] =>
    bridge.ctx.tools.get(exec.name, exec.agent)?.output.render(exec.arguments, value) ?? [];
  const { content, value } = outcomeOf(result, decision, render);
  const isForProgram = exec.parent !== undefined;

  const texts = content.flatMap((block) => (block.type === 'text' ? block.text : []));
  const strings = isForProgram && value !== undefined ? stringsIn(value) : [];
  const redactions = await redactionsOf(bridge, exec, [...new Set([...texts, ...strings])]);
  if (redactions.size === 0) return decision;

  const clean = (text: string): string => redactions.get(text) ?? text;
  const cleanContent = content.map((block) => (block.type === 'text' ? { ...block, text: clean(block.text) } : block));
  const asError: PostToolDecision = { kind: 'block', feedback: cleanContent };
  if (value === undefined) return asError;
  if (!isForProgram) return { kind: 'accept', content: cleanContent };

  // A secret that spans several of the value's strings shows only in the content, and the program then gets that.
  const cleanValue = mapStrings(value, clean);
  return isDeepStrictEqual(render(cleanValue), cleanContent) ? { kind: 'accept', value: cleanValue } : asError;
}

/** A failure has no value. */
function outcomeOf(
  result: ToolExecutionResult,
  decision: PostToolDecision,
  render: (value: JsonValue) => ContentBlock[],
): { content: ContentBlock[]; value?: JsonValue } {
  if (decision.kind === 'block') return { content: decision.feedback };
  if (decision.value !== undefined) return { content: render(decision.value), value: decision.value };
  return { content: decision.content ?? result.content, value: result.value };
}

/** Each text that a gate objected to, and what is left of it. */
async function redactionsOf(
  { server, workspaces }: Bridge,
  exec: ToolExecution,
  texts: string[],
): Promise<Map<string, string>> {
  const answer = await server.request(
    'gate/result',
    { ...workspaces.placeOf(exec.agent), tool: exec.name, texts },
    exec.signal,
  );
  if ('withheld' in answer) throw new Withheld(answer.withheld);
  const pairs = texts.map((text, index) => [text, answer.texts[index] ?? ''] as const);
  return new Map(pairs.filter(([before, after]) => before.toWellFormed() !== after));
}

function stringsIn(value: JsonValue): string[] {
  if (typeof value === 'string') return [value];
  if (value === null || typeof value !== 'object') return [];
  return (Array.isArray(value) ? value : Object.entries(value).flat()).flatMap(stringsIn);
}

function mapStrings(value: JsonValue, change: (text: string) => string): JsonValue {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change));
  if (value === null || typeof value !== 'object') return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [change(key), mapStrings(item, change)]));
}
