# The shipped policy of the quest. A sample is one decision, which is six frames.
format: 1
task: quest
samples: 10000000
validation_episodes: 400
curriculum:
  - {sides: [2, 15], walls: 0.1, pursuers: [0, 0], count: 200, until: 0.02}
  - {sides: [10, 20], walls: 0.2, pursuers: [0, 1], count: 400, until: 0.08}
boards: {sides: [10, 20], walls: 0.2, pursuers: [1, 2], beside_key: 0.9, count: 3000}
rigs:
  files: [reference, reference, reference, reference, budget]
  spread: 0.15
  mismatch: 0.06
ppo:
  layers: [128, 96]
  environments: 256
  steps: 32
  batch: 1024
  learning_rate: 0.001
  discount: 0.997
  gae_lambda: 0.9
  first_noise: 0.35
  last_noise: 0.12
