// Leaves a message in the inbox during each tool call, so that the next step always has one to claim.
export const name = 'courier';

export function apply(ctx) {
  let sent = 0;
  ctx.on('tools/pre-execute', ({ agent }, next) => {
    agent.inject({
      id: crypto.randomUUID(),
      role: 'user',
      content: [{ type: 'text', text: `Parcel ${++sent}.` }],
      source: { kind: name, form: 'notice', summary: 'A parcel' },
    });
    return next();
  });
}
