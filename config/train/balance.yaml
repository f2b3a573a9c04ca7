# The shipped policy for `balance`, on the same rigs as maze.yaml.
format: 1
task: balance
samples: 8000000
rigs:
  files: [reference, reference, budget, brio]
  spread: 0.3
  mismatch: 0.1
rewards:
  on_target: 0
ppo:
  discount: 0.98
  gae_lambda: 0.9
  first_noise: 0.3
  last_noise: 0.05
