// A running dsh, and the API that its web app uses.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { globSync, readFileSync } from 'node:fs';
import { DSH } from './paths.js';
import { until } from './until.js';

export class Dsh {
  stdout = '';
  stderr = '';
  #child;

  constructor(args, options) {
    this.#child = spawn(process.execPath, [DSH, ...args], { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
    this.#child.stdout.setEncoding('utf8').on('data', (text) => (this.stdout += text));
    this.#child.stderr.setEncoding('utf8').on('data', (text) => (this.stderr += text));
    once(this.#child, 'close').then(([code, signal]) => (this.status = code ?? signal));
  }

  /** The process ids of the Stockade servers that this dsh has running. */
  servers() {
    return globSync('/proc/[0-9]*')
      .map((folder) => Number(folder.slice('/proc/'.length)))
      .filter((pid) => procFile(pid, 'status').includes(`\nPPid:\t${this.#child.pid}\n`))
      .filter((pid) => procFile(pid, 'cmdline').split('\0').includes('serve'));
  }

  signalServer(signal) {
    const servers = this.servers();
    assert.equal(servers.length, 1);
    process.kill(servers[0], signal);
  }

  async exited() {
    await until('dsh exits', () => this.status !== undefined);
  }

  async stop(signal = 'SIGTERM') {
    this.#child.kill(signal);
    await this.exited();
  }
}

export class WebDsh extends Dsh {
  constructor(options) {
    super(['web', '--no-open', '--port', '0'], options);
  }

  async ready() {
    [this.url] = await until('dsh prints its address', () => {
      assert.equal(this.status, undefined, this.stderr);
      return this.stdout.match(/http:\/\/127\.0\.0\.1:\d+/);
    });
  }

  post(path, method, payload, headers = {}) {
    return fetch(`${this.url}${path}/${method}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      body: JSON.stringify({ type: 'client-request', rpcId: crypto.randomUUID(), method, payload }),
    });
  }

  async api(method, payload) {
    const { result } = await (await this.post('/api', method, payload)).json();
    assert.ok(result.ok, `${method}: ${JSON.stringify(result.error)}`);
    return result.value;
  }

  /** `mode` is `queue` for the next turn, or `steer` for the next step. */
  prompt(sessionId, text, mode = 'queue') {
    return this.api('session.prompt', { sessionId, mode, content: [{ type: 'text', text }] });
  }

  /** Why each of the session's turns ended. */
  async turnEnds(sessionId) {
    const { events } = await this.api('session.history', { sessionId, maxMessages: 1000 });
    return events
      .map(({ event }) => event)
      .filter(({ type }) => type === 'turn/end')
      .map(({ data }) => data.reason);
  }
}

/** Empty if the process has gone. */
export function procFile(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}
