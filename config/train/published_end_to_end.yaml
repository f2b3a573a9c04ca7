# For teaching: `end_to_end` with the published rewards, and no imitation.
format: 1
strategy: end_to_end
minutes: 2
curriculum:
  - {boards: {blocks: 100}, side: 3, until: 0.2}
boards: {blocks: 500}
rewards: {goal: 10, failure: -1, distance: -0.05, progress: 0, impact: 0, command_change: 0}
ppo: {environments: 256, steps: 48, batch: 1536, first_noise: 0.6, last_noise: 0.3, bfloat16: true}
