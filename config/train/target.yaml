# The shipped policy for `target`, on the same rigs as maze.yaml.
format: 1
task: target
samples: 20000000
rigs:
  files: [reference, reference, budget, brio]
  spread: 0.3
  mismatch: 0.1
ppo:
  discount: 0.98
  gae_lambda: 0.9
  first_noise: 0.25
  last_noise: 0.03
