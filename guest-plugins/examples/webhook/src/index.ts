import { conversation, defineTurnEnd, http, Problem, settings } from '#stockade';

interface Settings {
  url?: string;
}

export const turnEnd = defineTurnEnd({
  turnEnded() {
    const { url } = settings<Settings>();
    if (!url) throw new Problem('there is nowhere to post; set webhook.url');

    const last = conversation.messages().findLast(({ role, text }) => role === 'model' && text.trim() !== '');
    if (!last) return;

    // The host adds the token, which this plugin never sees.
    const response = http.send({
      method: 'POST',
      url,
      headers: { 'Content-Type': 'text/plain; charset=utf-8' },
      body: last.text,
    });
    if (!response.ok) throw new Problem(`the webhook answered with status ${response.status}`);
  },
});
