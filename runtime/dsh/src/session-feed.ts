/**
 * Brings the server up to date with a session's log.
 *
 * dsh's live feed skips whatever a session was resumed or forked from, so the log itself is read, from a cursor. A new
 * server has no cursors, and so gets every log from its start.
 */

import type { Session, SessionEvent } from '@deepseek-ai/dsh-session';
import type { Connection } from './connection.ts';
import { type Diagnostic, MAX_MESSAGE_BYTES, type Params, type Place, type Result } from './protocol.ts';

const RELEVANT = new Set([
  'turn/start',
  'step/start',
  'user/message',
  'assistant/message',
  'tool/result',
  'todo/write',
]);
const BATCH_BYTES = MAX_MESSAGE_BYTES / 16;

/** The step about to start. */
export type Step = Place & Pick<Params<'session/preStep'>, 'turn' | 'step' | 'claimed'>;

export class SessionFeed {
  readonly #cursors = new WeakMap<Connection, WeakMap<Session, number>>();

  async preStep(
    connection: Connection,
    session: Session,
    step: Step,
    signal: AbortSignal,
  ): Promise<Result<'session/preStep'>> {
    const cursors = this.#cursors.get(connection) ?? new WeakMap<Session, number>();
    this.#cursors.set(connection, cursors);

    const end = session.seq;
    const batches = inBatches(relevantEvents(session, cursors.get(session) ?? 0, end));
    const last = batches.pop() ?? [];
    const named = { session: session.id, workspace: step.workspace, cwd: step.cwd };
    const earlier: Diagnostic[] = [];
    for (const events of batches) {
      earlier.push(...(await connection.request('session/events', { ...named, events }, signal)).diagnostics);
    }
    const { verdicts, diagnostics } = await connection.request(
      'session/preStep',
      { ...named, ...step, events: last },
      signal,
    );

    // After a failure the cursor stays, and the server skips what it has seen.
    cursors.set(session, end);
    return { verdicts, diagnostics: [...earlier, ...diagnostics] };
  }

  async close(connection: Connection, session: Session): Promise<void> {
    if (this.#cursors.get(connection)?.delete(session))
      await connection.request('session/close', { session: session.id });
  }
}

function* relevantEvents(session: Session, from: number, to: number): Generator<object> {
  for (let seq = from; seq < to; seq++) {
    const event = eventAt(session, seq);
    if (!event || !RELEVANT.has(event.type)) continue;
    // A result's `meta` is for dsh's display, and can hold whole files.
    yield event.type === 'tool/result' ? { ...event, data: { message: event.data.message } } : event;
  }
}

/** Later versions of dsh have `eventAt` instead of `events`. */
function eventAt(
  session: Session & { eventAt?(seq: number): SessionEvent | undefined },
  seq: number,
): SessionEvent | undefined {
  return session.eventAt ? session.eventAt(seq) : session.events[seq];
}

function inBatches(events: Iterable<object>): object[][] {
  const batches: object[][] = [];
  let room = 0;
  for (const event of events) {
    const bytes = Buffer.byteLength(JSON.stringify(event));
    if (bytes > room) {
      batches.push([]);
      room = BATCH_BYTES;
    }
    batches.at(-1)?.push(event);
    room -= bytes;
  }
  return batches;
}
