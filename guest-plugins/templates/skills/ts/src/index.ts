import { defineSkillProvider, fs } from '#stockade';

// This mount is a single file, so the path below it is empty.
const file = { mount: 'guide', path: '' };
const summary = { name: 'contributing', description: 'How to contribute to this project', file };

export const skillProvider = defineSkillProvider({
  list(origin) {
    const found = origin === 'project' && fs.readTextIfPresent(file) !== undefined;
    return { skills: found ? [summary] : [] };
  },

  load() {
    return { summary, content: fs.readText(file) };
  },
});
