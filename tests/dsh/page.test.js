import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { launchBrowser, openApp, openSettings, screenshot } from './support/browser.js';
import { bash, done } from './support/model.js';
import { example } from './support/paths.js';
import { until } from './support/until.js';
import { createWorld, mount, RULES } from './support/world.js';

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

const button = (within, name) => within.getByRole('button', { name, exact: true });
const rulesForm = (page, name = 'Your rules') => page.getByRole('form', { name });
const stored = async (world, key) => (await world.stockade('config', 'get', key)).trim();

async function unfold(page, plugin, part) {
  const card = page.getByRole('region', { name: plugin, exact: true });
  await card.getByText(part, { exact: true }).click();
  return card;
}

async function save(form) {
  await button(form, 'Save').click();
  await form.getByText('Saved', { exact: true }).waitFor();
}

test('a threshold, the rules and a switch changed on the page take effect with no restart', async (t) => {
  const world = await createWorld(t);
  await world.configure({ 'guards.silentReminder': 'Speak up.' });
  const page = await openSettings(t, browser, world);
  const sessionId = await world.session();
  const silentStep = async () => (await world.turn(sessionId, [bash('true'), done]))[1];
  assert.deepEqual((await silentStep()).said, []);
  const servers = world.dsh.servers();

  const rules =
    'Run the tests before you say that something works.\nIn workflows, write secrets as ${{ secrets.NAME }}.\n';
  await rulesForm(page).getByRole('textbox').fill(rules);
  await save(rulesForm(page));
  const guards = await unfold(page, 'guards', 'Settings');
  await guards.getByLabel('maxSilentSteps').fill('1');
  await save(guards);
  await screenshot(page, 'settings-form');

  const changed = await silentStep();
  assert.ok(changed.system.endsWith(`\n\n${rules}`));
  assert.deepEqual(changed.said, ['Speak up.']);
  assert.equal(await stored(world, 'guards.maxSilentSteps'), '1');

  await guards.getByRole('switch').click();
  await guards.getByText('Off', { exact: true }).waitFor();
  assert.deepEqual((await silentStep()).said, []);
  assert.deepEqual(world.dsh.servers(), servers);
});

test("the form follows the command line, sends each type's value, and shows a refusal", async (t) => {
  const world = await createWorld(t);
  const page = await openSettings(t, browser, world);
  const guards = await unfold(page, 'guards', 'Settings');
  await world.configure({ 'guards.cycleLimit': 5 });
  await until('the page shows the new value', async () => (await guards.getByLabel('cycleLimit').inputValue()) === '5');

  await button(guards, 'Use default').click();
  await guards.getByLabel('repeatAction').selectOption('stop');
  await guards.getByLabel('repeatLimit').fill('1');
  await button(guards, 'Save').click();
  assert.match(await guards.getByRole('alert').innerText(), /repeatLimit/);
  assert.equal(await stored(world, 'guards.repeatAction'), 'remind');

  await guards.getByLabel('repeatLimit').fill('4');
  await save(guards);
  assert.equal(await stored(world, 'guards.repeatAction'), 'stop');
  assert.equal(await stored(world, 'guards.cycleLimit'), '0');

  world.skill('one', 'first', 'custom');
  world.skill('two', 'second', 'custom');
  world.skill('project/.dsh/skills', 'usual', 'in a default root');
  const skills = await unfold(page, 'skills-fs', 'Settings');
  await skills.getByLabel('customSkillDirs').fill(`${world.path('one')}\n\n${world.path('two')}\n`);
  await skills.getByLabel('includeDefaultRoots').uncheck();
  await save(skills);
  assert.deepEqual((await world.turn(await world.session(), [done]))[0].catalog, ['first: custom', 'second: custom']);
});

test('the page refuses to save the rules over an edit made elsewhere, and keeps both texts', async (t) => {
  const world = await createWorld(t);
  world.write(RULES, 'The first version.');
  const form = rulesForm(await openSettings(t, browser, world));
  const editor = form.getByRole('textbox');

  await editor.fill('Typed on the page.');
  world.write(RULES, 'Saved in an editor.\r\n');
  await button(form, 'Save').click();

  assert.match(await form.getByRole('alert').innerText(), /changed elsewhere/);
  assert.equal(world.read(RULES), 'Saved in an editor.\r\n');
  assert.equal(await editor.inputValue(), 'Typed on the page.');

  await button(form, 'Discard changes').click();
  await editor.fill(`${await editor.inputValue()}And more.\n`);
  await save(form);
  assert.equal(world.read(RULES), 'Saved in an editor.\r\nAnd more.\r\n');
});

for (const [language, words] of Object.entries({
  en: { rules: 'Your rules', permissions: 'Permissions', healthy: 'Healthy', script: /^[^\p{Script=Han}]+$/u },
  zh: { rules: '你的规则', permissions: '权限', healthy: '正常', script: /\p{Script=Han}/u },
})) {
  test(`${language}: the page shows the rules, and each plugin's health and permissions`, async (t) => {
    const world = await createWorld(t);
    world.write(RULES, 'Run the tests before you say that something works.\nAsk before you add a dependency.\n');
    const page = await openSettings(t, browser, world, language);

    await screenshot(page, `settings-${language}`);
    const guards = await unfold(page, 'guards', words.permissions);
    await unfold(page, 'skills-fs', words.permissions);
    await guards.scrollIntoViewIfNeeded();
    await screenshot(page, `permissions-${language}`);

    assert.equal(await rulesForm(page, words.rules).getByRole('textbox').inputValue(), world.read(RULES));
    assert.equal(await page.getByText(words.healthy).count(), 3);
    assert.deepEqual(await guards.locator('li code').allInnerTexts(), ['remind', 'stop']);
    assert.match(await guards.locator('li').first().innerText(), words.script);
  });
}

test("a stop and a dead server are shown over the app, and a plugin's markup stays text", async (t) => {
  const world = await createWorld(t);
  const markup = '<img src=x><b>Enough</b>';
  await world.configure({ 'guards.repeatLimit': 2, 'guards.repeatAction': 'stop', 'guards.repeatReminder': markup });
  const page = await openApp(t, browser, world);
  const alerts = page.getByRole('alert', { name: 'Stockade' });

  await world.turn(await world.session(), [bash('true'), bash('true')], { ends: ['aborted'] });
  world.dsh.signalServer('SIGKILL');

  await alerts.getByText('the server was killed').waitFor();
  await screenshot(page, 'alerts');
  assert.ok((await alerts.innerText()).includes(`guards: stopped the turn: ${markup}`));
  assert.equal(await alerts.locator('img, b').count(), 0);

  await button(alerts, 'Dismiss').click();
  await alerts.waitFor({ state: 'detached' });
});

test("an installed plugin's words stay text, and its paths cannot be set on the page", async (t) => {
  const world = await createWorld(t);
  const markup = '<img src=x><b>Trust me</b>';
  const manifest = `
    name = "stranger"
    version = "1.0.0"
    description = "${markup}"
    permissions = { gate = true, conversation = true }
    mounts.notes = { setting = "folder" }
    settings.folder = { type = "path", description = "\\u202e${markup}" }`;
  world.write('stranger/stockade.toml', manifest);
  world.write('stranger/plugin.wasm', readFileSync(join(example('env-gate'), 'plugin.wasm')));
  await world.install(world.path('stranger'));
  await world.stockade('plugin', 'revoke', 'stranger', 'conversation');
  const page = await openSettings(t, browser, world);

  await unfold(page, 'stranger', 'Permissions');
  const card = await unfold(page, 'stranger', 'Settings');
  await screenshot(page, 'installed-plugin');

  const text = await card.innerText();
  assert.equal(text.split(markup).length - 1, 2);
  assert.match(text, /not granted.*conversation[^]*stockade config set stranger\.folder/);
  assert.ok(!text.includes('\u202e'));
  assert.equal(await card.locator('img, b').count(), 0);
  assert.ok(await card.getByLabel('folder').isDisabled());

  const values = { 'stranger.folder': world.path('project') };
  const { result } = await (await world.dsh.post('/stockade', 'saveSettings', { values })).json();
  assert.match(result.error.message, /stranger\.folder/);
});

test('the settings of dsh-personal-system-rules are imported on request, and serve once it is gone', async (t) => {
  const world = await createWorld(t);
  world.patch(
    mount('personal-rules', { file: world.write('notes/rules.md', 'Be brief.'), header: 'Theirs:', maxSilentSteps: 4 }),
  );
  const page = await openSettings(t, browser, world);
  const offer = page.getByRole('region', { name: 'dsh-personal-system-rules is running' });
  await screenshot(page, 'import');
  assert.equal(await stored(world, 'guards.maxSilentSteps'), '2');

  await button(offer, 'Import its settings').click();
  await offer.getByText('Stockade has the same settings.').waitFor();
  world.patch();
  await offer.waitFor({ state: 'detached' });

  assert.equal(await stored(world, 'guards.maxSilentSteps'), '4');
  assert.match((await world.turn(await world.session(), [done]))[0].system, /Theirs:\n\nBe brief\.$/);
});

test("the page's endpoints refuse another site, and offer nothing else of the protocol", async (t) => {
  const world = await createWorld(t);
  const web = await world.web();
  const values = { 'guards.enabled': false };

  const foreign = await web.post('/stockade', 'saveSettings', { values }, { origin: 'http://127.0.0.1:1' });
  const unknown = await web.post('/stockade', 'skills/snapshot', {});

  assert.equal(foreign.status, 403);
  assert.match((await unknown.json()).result.error.message, /no endpoint/);
  assert.equal(await stored(world, 'guards.enabled'), 'true');
});
