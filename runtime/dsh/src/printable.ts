/** Makes a plugin's or a repository's text safe to show. */

/* eslint-disable no-control-regex -- Control characters are the subject. */
const TERMINAL_ESCAPES = /\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)/g;
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\p{Bidi_Control}]/gu;

/** Removes terminal escapes, bidirectional controls, and every control character but tab and newline. */
export function printable(text: string): string {
  return text.replace(TERMINAL_ESCAPES, '').replace(CONTROLS, '');
}
