import assert from 'node:assert/strict';
import { test } from 'node:test';
import { bash, done } from './support/model.js';
import { createWorld, mount, RULES } from './support/world.js';

test('beside dsh-personal-system-rules nothing is said twice, and its settings are offered', async (t) => {
  const world = await createWorld(t);
  await world.configure({ 'guards.repeatLimit': 2, 'guards.repeatReminder': 'Our reminder.' });
  world.patch(mount('personal-rules', { file: world.write(RULES, 'Be brief.'), header: 'Theirs:', maxSilentSteps: 2 }));

  const [, , last] = await world.headless([bash('true'), bash('true'), done]);

  assert.equal(last.system.split('Be brief.').length, 2);
  assert.match(last.system, /Theirs:\n\nBe brief\.$/);
  assert.deepEqual(last.said, ['Their reminder.', 'Our reminder.'], 'its repeat guard is off, so ours speaks');
  assert.match(world.dsh.stderr, /dsh-personal-system-rules is running[^]*guards\.maxSilentSteps = 2/);
});
