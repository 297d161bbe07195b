/** Does, on behalf of the scenarios in ../tests, what the templates and examples do not. */

import * as sdk from '#stockade';

const { conversation, fs, http } = sdk;
const NOTES = { mount: 'notes', path: '' };
const MEMO = { mount: 'data', path: 'memo.txt' };

export const preStep = sdk.definePreStep<{ last?: sdk.ToolResult; date?: Date }>({
  initialState: {},
  beforeStep(state, events) {
    if (sdk.settings<{ keepDate: boolean }>().keepDate) state.date = new Date();
    const messages = conversation.messages();
    return events.flatMap(({ what }, index) => {
      if (what.tag !== 'tool-result') return [];
      const repeated = what.val.content === state.last?.content;
      state.last = what.val;
      return repeated ? [sdk.stop('repeated', `again: ${messages[index]?.text ?? ''}`)] : [];
    });
  },
});

export const prompt = sdk.definePrompt({
  sections: () => [{ name: 'memo', order: 1, text: fs.readTextIfPresent(MEMO) ?? '' }],
});

const summarize = (name: string): sdk.Summary => ({
  name,
  description: 'A note',
  metadata: { length: name.length },
  file: fs.join(NOTES, name),
});

export const skillProvider = sdk.defineSkillProvider({
  list(origin) {
    const [folder] = origin === 'project' ? fs.listFolders([NOTES]) : [];
    return { skills: folder?.tag === 'ok' ? folder.val.map(({ name }) => summarize(name)) : [] };
  },
  load: (name, file = NOTES) => ({ summary: summarize(name), content: fs.readText(file) }),
});

export const toolGate = sdk.defineToolGate({
  checkCall(tool) {
    if (tool === 'broken') throw new sdk.Problem('the gate broke');
    return sdk.deny(`no ${tool}`);
  },
  checkResult(tool, text) {
    if (tool === 'backwards') return [{ start: 2, end: 1 }];
    // Without the `u` flag, the first pattern matches half of an emoji.
    return [...sdk.rangesOf(text, /\udd11/g), ...sdk.rangesOf(text, /key\d/g)].reverse();
  },
});

const ATTEMPTS = {
  write: () => fs.write(MEMO, '记住 🎉'),
  size: () => fs.read(MEMO).length,
  remove: () => fs.remove(MEMO),
  get: () => http.send({ url: 'http://127.0.0.1:8080/a' }).text(),
  ungranted: () => http.send({ url: 'http://127.0.0.1:8081/a' }),
  fetch: () => fetch('http://127.0.0.1:8080/a'),
  print: () => console.log('printed', 1),
  cut: () => '🎉'.slice(0, 1),
  web: () => `${new URL('b?c=1', 'http://localhost/a/').pathname} ${crypto.randomUUID().length}`,
};

export const tools = sdk.defineTools({
  attempt: {
    description: 'Attempts one thing',
    parameters: { type: 'object', properties: { what: { enum: Object.keys(ATTEMPTS) } }, required: ['what'] },
    run({ what }: { what: keyof typeof ATTEMPTS }) {
      try {
        const result = ATTEMPTS[what]();
        return typeof result === 'string' || typeof result === 'number' ? String(result) : 'done';
      } catch (error) {
        if (error instanceof fs.FsError || error instanceof http.HttpError) return `${error.kind}: ${error.message}`;
        throw error;
      }
    },
  },
});

export const turnEnd = sdk.defineTurnEnd({
  turnEnded({ steps }) {
    if (steps === 1) fs.readText(fs.join(NOTES, 'missing'));
  },
});
