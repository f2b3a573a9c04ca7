# A maze policy for the reference rig, in two minutes on two cores. With no holes to fear, it may lean on the walls.
format: 1
minutes: 2
boards:
  maze: 600
  blocks: 100
  obstacles: 100
rigs:
  files: [reference]
  spread: 0.1
  mismatch: 0.08
  large_share: 0.2
rewards:
  arrival_speed: -2
  off_route: -0.2
  impact: -0.1
  command_change: -0.01
ppo:
  layers: [64, 64]
  discount: 0.985
  gae_lambda: 0.9
  first_noise: 0.5
  last_noise: 0.12
