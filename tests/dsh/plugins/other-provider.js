// Someone else's skills: `runtime` ones, which dsh ranks at 250, and a provider's, each with its own rank.
export const name = 'other-provider';
export const inject = ['skills'];

export function apply(ctx, { runtime = [], ranks = {} }) {
  const skill = (skillName) => ({
    name: skillName,
    description: 'from another plugin',
    content: 'The body from another plugin.',
    source: 'other',
    invocation: { modelInvocable: true, userInvocable: true },
  });
  for (const skillName of runtime) ctx.skills.register(skill(skillName));
  ctx.skills.registerProvider(() => ({
    name,
    list: async () => Object.entries(ranks).map(([skillName, rank]) => ({ ...skill(skillName), provider: name, rank })),
    get: async (candidate) => candidate,
  }));
}
