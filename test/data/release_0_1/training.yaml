format: 1
seed: 0
minutes: 2.0
samples: 1000000
boards: {maze: 30}
rigs:
  files: [reference]
  spread: 0.0
  mismatch: 0.0
  large_share: 0.0
  largest_board_m: 1.0
rewards: {progress: 20.0, time: 0.0, arrival: 4.0, arrival_speed: -6.0, fall: -8.0,
  stray: -4.0, off_route: -1.0, impact: -1.5, command_change: -0.03, stall: -8.0,
  near_hole: -20.0}
ppo:
  layers: [12]
  environments: 256
  steps: 32
  batch: 1024
  epochs: 2
  learning_rate: 0.004
  discount: 0.99
  gae_lambda: 0.95
  clip: 0.2
  first_noise: 0.4
  last_noise: 0.1
