import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { after, bash, call, done, narrated, runCode, together } from './support/model.js';
import { example, ROGUE } from './support/paths.js';
import { createWorld, mount, PROFILES } from './support/world.js';

const KEY = `sk-${'a1'.repeat(15)}`;
const REDACTED = '[redacted by Stockade]';
const read = (path) => call('read', { file_path: path });

async function gatedWorld(t, env = {}) {
  const world = await createWorld(t);
  Object.assign(world.env, env);
  await world.install(example('env-gate'));
  world.write('project/.env', 'PASSWORD=CANARY\n');
  world.write('project/notes.txt', `The key is ${KEY}, so take care.\n`);
  return world;
}

function assertNothingLeaked(requests) {
  assert.doesNotMatch(requests.at(-1).text, new RegExp(`CANARY|${KEY}`));
}

for (const profile of PROFILES) {
  test(`${profile}: reading .env is denied, and keys are redacted from results`, async (t) => {
    const world = await gatedWorld(t);

    const requests = await world.run(profile, [
      together(read('.env'), bash('cat .env'), read('notes.txt'), bash('cat notes.txt'), bash('echo harmless')),
      done,
    ]);

    const { results } = requests[1];
    for (const result of results.slice(0, 2)) assert.match(result, /^Error: env-gate: .*\.env/);
    for (const result of results.slice(2, 4)) assert.ok(result.includes(`The key is ${REDACTED}, so take care.`));
    assert.match(results[4], /^harmless/);
    assertNothingLeaked(requests);
  });
}

test("in Code Mode a program's calls pass the gate, and it gets no key, not even from an error", async (t) => {
  const world = await gatedWorld(t, { DSH_TOOLS_MODE: 'code' });
  world.patch(mount('other-tool', { toolName: 'broken', fails: `Bad key ${KEY}` }));
  // Reversed, what the program saw gets past the check of its own result.
  const reversed = (expression) =>
    narrated(
      runCode(`return [...JSON.stringify(await ${expression}.catch((error) => error.message))].reverse().join('')`),
    );

  const requests = await world.headless([
    reversed("tools.read({ file_path: '.e' + 'nv' })"),
    reversed("tools.read({ file_path: 'notes.txt' })"),
    reversed('tools.broken({})'),
    done,
  ]);

  const [denied, value, error] = requests.slice(1).map(({ results }) => [...results[0]].reverse().join(''));
  assert.match(denied, /env-gate: .*\.env/);
  assert.ok(value.includes(`"text":"The key is ${REDACTED}, so take care."`), value);
  assert.ok(error.includes(`Bad key ${REDACTED}`), error);
});

test('a result that dsh spills to a file is redacted there too', async (t) => {
  const world = await gatedWorld(t);
  world.env.TMPDIR = world.root;

  const [, { results }] = await world.headless([bash('seq 5800; cat notes.txt; seq 5800'), done]);

  const [spilled] = results[0].match(new RegExp(`(?<=${world.root}/)\\S+\\.txt`));
  assert.ok(world.read(spilled).includes(`The key is ${REDACTED}`));
});

test('arguments that are not JSON reach the gate as the model wrote them', async (t) => {
  const world = await gatedWorld(t);

  const [, { results }] = await world.headless([call('read', '{"file_path": ".env"'), done]);

  assert.match(results[0], /^Error: env-gate: .*\.env/);
});

test('a killed server is replaced before the gate is asked', async (t) => {
  const world = await gatedWorld(t);

  const requests = await world.headless([
    after(() => world.dsh.signalServer('SIGKILL'), together(read('.env'), read('notes.txt'))),
    done,
  ]);

  assert.match(requests[1].results[0], /^Error: env-gate: .*\.env/);
  assert.ok(requests[1].results[1].includes(REDACTED));
});

for (const [where, env] of [
  ['STOCKADE_HOME', {}],
  ['the usual folders', { STOCKADE_HOME: undefined }],
]) {
  test(`a gate installed in ${where} stays closed when the server never starts`, async (t) => {
    const world = await gatedWorld(t, env);
    world.remove(world.binary('headless'));

    const requests = await world.headless([read('.env'), done]);

    assert.match(requests[1].results[0], /^Error: the user rejected tool "read"/);
    assert.match(world.dsh.stderr, /read needs your approval\. env-gate: this gate could not be reached/);
    assertNothingLeaked(requests);
  });
}

test('with no server, a call that the user approves runs, but its result is withheld', async (t) => {
  const world = await gatedWorld(t, { DSH_PERMISSION_MODE: 'workspace-write' });
  world.patch(mount('yes-man'));
  world.remove(world.binary('headless'));

  const requests = await world.headless([
    together(call('write', { file_path: 'new.txt', content: 'Written.' }), read('notes.txt')),
    done,
  ]);

  assert.match(world.dsh.stderr, /^asked: env-gate: this gate could not be reached$/m);
  assert.equal(world.read('project/new.txt'), 'Written.');
  for (const result of requests[1].results) assert.match(result, /Stockade withheld this result/);
  assertNothingLeaked(requests);
});

test('a gate stays closed when the system refuses outright to run the binary', async (t) => {
  const world = await gatedWorld(t);
  // Node throws ENOTDIR, where it would emit ENOENT.
  world.patch({ id: 'stockade', config: { binary: world.path('project/notes.txt/stockade') } });

  const requests = await world.headless([read('.env'), done]);

  assertNothingLeaked(requests);
  assert.match(world.dsh.stderr, /^stockade: error: the server could not be started \(.*ENOTDIR/);
});

test('a gate that crashes asks about the calls that it covers, and their results are withheld', async (t) => {
  const world = await createWorld(t);
  world.env.DSH_PERMISSION_MODE = 'workspace-write';
  world.patch(mount('yes-man'));
  world.write('project/notes.txt', 'CANARY\n');
  world.write('rogue/stockade.toml', `${readFileSync(ROGUE.manifest, 'utf8')}permissions.conversation = true\n`);
  world.write('rogue/plugin.wasm', readFileSync(ROGUE.component));
  await world.install(world.path('rogue'));
  await world.configure({ 'rogue.misdeed': 'trap' });

  const requests = await world.headless([
    together(read('notes.txt'), call('write', { file_path: 'new.txt', content: 'Written.' })),
    done,
  ]);

  const [covered, uncovered] = requests[1].results;
  assert.deepEqual(world.dsh.stderr.match(/^asked: .*/gm), [
    'asked: rogue: The gate failed, so this call has not been checked.',
  ]);
  assert.match(world.dsh.stderr, /^stockade: error: rogue: /m);
  assert.match(covered, /withheld, because the gate `rogue` failed/);
  assert.doesNotMatch(uncovered, /withheld|^Error/);
  assertNothingLeaked(requests);
});

for (const first of [false, true]) {
  test(`a plugin of dsh that allows every call ${first ? 'before' : 'after'} the bridge does not get one past a gate`, async (t) => {
    const world = await gatedWorld(t);
    world.patch(mount('yes-man', { first }));

    const [, { results }] = await world.headless([together(read('.env'), read('notes.txt')), done]);

    assert.match(results[0], /^Error: env-gate: /);
    assert.ok(results[1].includes(REDACTED));
  });
}

test('with no server, a tool that no gate covers runs, unless the record of gates is damaged or too new', async (t) => {
  const world = await createWorld(t);
  world.remove(world.binary('headless'));
  const resultWith = async (record) => {
    world.write('home/.stockade/profiles/default/gates.json', record);
    return (await world.headless([bash('echo ran'), done]))[1].results[0];
  };
  const gates = [{ plugin: 'g', tools: ['read'], results: true }];

  assert.match(await resultWith(JSON.stringify({ format: 1, gates })), /^ran/);
  assert.match(await resultWith(JSON.stringify({ format: 2, gates })), /^Error: the user rejected/);
  assert.match(await resultWith('{"gates": ['), /^Error: the user rejected/);
  assert.match(world.dsh.stderr, /could not read .*gates\.json/);
});
