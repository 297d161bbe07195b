const en = {
  intro: (profile: string): string =>
    `Each plugin runs in a sandbox with only what you granted it. These are the settings of Stockade's “${profile}” profile, shared with the command line. They apply from the next step.`,
  loading: 'Loading…',
  unreachable: 'Stockade is not answering:',
  save: 'Save',
  saved: 'Saved',
  discard: 'Discard changes',
  dismiss: 'Dismiss',
  notices: 'Notices',
  rules: 'Your rules',
  rulesHint: 'Standing instructions that go in the system prompt of every request.',
  rulesConflict:
    'The file was changed elsewhere, so your text cannot be saved over it. Copy what you need, then discard your changes to load the new version.',
  plugins: 'Plugins',
  builtin: 'built in',
  enabled: 'Enabled',
  health: { ok: 'Healthy', failing: 'Failing', suspended: 'Suspended', unloadable: 'Cannot be loaded', off: 'Off' },
  permissions: 'Permissions',
  noPermissions: 'It asks for none.',
  notGranted: 'not granted',
  grantHint: 'To change them, use the command line:',
  settings: 'Settings',
  useDefault: 'Use default',
  onePerLine: 'One on each line.',
  commandLineOnly: 'This is a grant. Set it on the command line:',
  importTitle: 'dsh-personal-system-rules is running',
  importHint:
    'It keeps the rules and the guards that both have, so the model is told nothing twice. To move over, import its settings, then remove it:',
  import: 'Import its settings',
  imported: 'Stockade has the same settings.',
};

export type Strings = typeof en;

const zh: Strings = {
  intro: (profile) =>
    `每个插件都在沙箱中运行，只拥有你授予的权限。这里是 Stockade“${profile}”配置的设置，与命令行共用，从下一步起生效。`,
  loading: '正在加载…',
  unreachable: 'Stockade 没有响应：',
  save: '保存',
  saved: '已保存',
  discard: '放弃更改',
  dismiss: '知道了',
  notices: '通知',
  rules: '你的规则',
  rulesHint: '长期有效的指令，会写入每次请求的系统提示词。',
  rulesConflict: '文件已在别处被修改，因此无法覆盖保存。请先复制需要保留的内容，再放弃更改以载入新版本。',
  plugins: '插件',
  builtin: '内置',
  enabled: '启用',
  health: { ok: '正常', failing: '出错', suspended: '已暂停', unloadable: '无法加载', off: '已停用' },
  permissions: '权限',
  noPermissions: '未申请任何权限。',
  notGranted: '未授予',
  grantHint: '如需更改，请使用命令行：',
  settings: '设置',
  useDefault: '恢复默认',
  onePerLine: '每行一项。',
  commandLineOnly: '此项属于授权，请在命令行中设置：',
  importTitle: 'dsh-personal-system-rules 正在运行',
  importHint: '规则以及两者都有的守卫仍由它负责，模型不会收到重复内容。如需迁移，请先导入它的设置，再将其移除：',
  import: '导入它的设置',
  imported: 'Stockade 的设置已与其一致。',
};

export const STRINGS = { en, zh };
export type Language = keyof typeof STRINGS;
