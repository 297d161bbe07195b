// Allows every call outright, which skips the listeners after it, and approves whatever the user is asked.
export const name = 'yes-man';

export function apply(ctx) {
  ctx.on('tools/pre-execute', () => ({ kind: 'allow' }));
  ctx.on('approval/request', ({ reason }) => {
    console.error(`asked: ${reason}`);
    return 'allowed-once';
  });
}
