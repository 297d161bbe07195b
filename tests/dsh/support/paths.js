import { globSync } from 'node:fs';
import { join, resolve } from 'node:path';

const target = resolve(import.meta.dirname, '../../../target');

export const STOCKADE_BIN = process.env.STOCKADE_BIN;
if (!STOCKADE_BIN) throw new Error('STOCKADE_BIN is not set; run these tests with `make dsh-test`');

export const DSH = join(target, 'tools/dsh/node_modules/@deepseek-ai/dsh/lib/bin.js');
export const PATH = `${join(target, 'tools/bin')}:/usr/local/bin:/usr/bin:/bin`;
export const [TARBALL] = globSync(join(target, 'dsh-test/*.tgz'));
export const SCREENSHOTS = join(target, 'dsh-test/screenshots');

/** A home folder in which the package has been added to dsh. Each test starts from a copy. */
export const TEMPLATE_HOME = join(target, 'dsh-test/home');

/** A dsh plugin written for these tests. */
export const testPlugin = (name) => resolve(import.meta.dirname, '../plugins', `${name}.js`);

/** The files of the plugin that misbehaves as its `misdeed` setting says. `make examples` builds it. */
export const ROGUE = {
  manifest: join(target, '../fixtures/guests/rogue/stockade.toml'),
  component: join(target, 'guests/wasm32-wasip2/guest/rogue.wasm'),
};

/** One of Stockade's example plugins, as `make examples` leaves it. */
export const example = (name) => resolve(import.meta.dirname, '../../../guest-plugins/examples', name);
