// A scripted model on loopback. The tests judge Stockade by the requests that it receives.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

/** A reply is `{text?, calls?, inputTokens?}`. A script holds replies, or functions that act mid-turn and then return one. */
export const say = (text) => ({ text });
export const call = (name, args) => ({ calls: [{ name, args }] });
export const bash = (command) => call('bash', { command, description: 'Run a command' });
export const runCode = (code) => call('run_code', { code, description: 'Run some code' });
export const narrated = (reply) => ({ ...reply, text: 'Working on it.' });
export const together = (...replies) => ({ calls: replies.flatMap(({ calls }) => calls) });
export const done = say('All done.');

/** Does something while the model is thinking, and then replies. */
export const after = (action, reply) => async () => {
  await action();
  return reply;
};

class ModelRequest {
  constructor({ messages, tools = [] }, session) {
    this.session = session;
    this.tools = tools.map((tool) => tool.function.name);
    this.messages = messages.map(({ role, content }) => ({
      role,
      text: Array.isArray(content) ? content.map((part) => part.text).join('') : (content ?? ''),
    }));
    this.text = this.messages.map(({ text }) => text).join('\n');
    this.system = this.messages.find(({ role }) => role === 'system').text;

    const fresh = this.messages.slice(this.messages.findLastIndex(({ role }) => role === 'assistant') + 1);
    /** What arrived with this step: user-role messages, and tool results. */
    this.said = fresh.filter(({ role }) => role === 'user').map(({ text }) => text);
    this.results = fresh.filter(({ role }) => role === 'tool').map(({ text }) => text);
  }

  /** The latest skill catalog, as `name: description` lines. */
  get catalog() {
    const latest = this.messages.findLast(({ text }) => text.includes('<available_skills>'))?.text ?? '';
    return [...latest.matchAll(/^- `(.+?)`: (.*)$/gm)].map(([, name, description]) => `${name}: ${description}`);
  }
}

export class Model {
  requests = [];
  /** What went wrong inside a script, for the test to fail with. */
  errors = [];
  #script = [];
  #server = createServer((request, response) => {
    this.#answer(request, response).catch((error) => {
      this.errors.push(error);
      response.writeHead(400).end();
    });
  });

  async start() {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${this.#server.address().port}`;
  }

  stop() {
    this.#server.closeAllConnections();
    this.#server.close();
  }

  /** Replaces the script, and returns the list that its requests will be added to. */
  play(script) {
    this.#script = [...script];
    return (this.requests = []);
  }

  async #replyTo(request) {
    const received = new ModelRequest(await json(request), request.headers['x-deepseek-harness-session-id']);
    if (request.headers['x-deepseek-harness-compact']) return say('A summary.');
    this.requests.push(received);
    const entry = this.#script.shift();
    if (!entry) throw new Error(`the script has no reply to request ${this.requests.length}`);
    return typeof entry === 'function' ? entry(received) : entry;
  }

  async #answer(request, response) {
    const { text, calls = [], inputTokens = 1 } = await this.#replyTo(request);
    const toolCalls = calls.map(({ name, args }, index) => ({
      index,
      id: `call-${crypto.randomUUID()}`,
      type: 'function',
      function: { name, arguments: typeof args === 'string' ? args : JSON.stringify(args) },
    }));
    const delta = { role: 'assistant', content: text, tool_calls: toolCalls };
    const chunk = {
      choices: [{ index: 0, delta, finish_reason: calls.length > 0 ? 'tool_calls' : 'stop' }],
      usage: { prompt_tokens: inputTokens, completion_tokens: 1 },
    };
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
  }
}
