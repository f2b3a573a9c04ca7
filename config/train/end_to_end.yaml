# The shipped policy of the `end_to_end` strategy. It imitates the shipped maze policy, then goes on with PPO.
format: 1
strategy: end_to_end
samples: 9000000
imitation: 0.65
curriculum:
  - {boards: {blocks: 200}, side: 3, until: 0.05}
boards:
  blocks: 2000
  maze: 300
rigs:
  files: [reference, reference, reference, budget]
  spread: 0.2
  mismatch: 0.08
ppo:
  layers: [64, 96]
  environments: 256
  steps: 48
  batch: 1536
  epochs: 2
  learning_rate: 0.0007
  discount: 0.99
  gae_lambda: 0.93
  first_noise: 0.35
  last_noise: 0.15
  bfloat16: true
