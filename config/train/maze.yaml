# The shipped policy: any kind of board, on any rig from `reference` to `budget` and `brio`.
format: 1
samples: 180000000
validation_episodes: 800
curriculum:
  - boards: {maze: 1300, loops: 100, blocks: 200, obstacles: 200}
    until: 0.03
boards:
  maze: 200
  labyrinth: 2800
retry: 0.3
rigs:
  files: [reference, reference, reference, reference, reference, budget, budget, brio]
  spread: 0.3
  mismatch: 0.1
  large_share: 0.15
  largest_board_m: 1.3
rewards:
  arrival_speed: -3
  fall: -12
  stall: -10
  off_route: -0.8
  near_hole: -50
  impact: -0.4
  command_change: -0.025
ppo:
  layers: [256, 128]
  environments: 512
  steps: 64
  batch: 2048
  learning_rate: 0.0006
  discount: 0.991
  gae_lambda: 0.92
  first_noise: 0.25
  last_noise: 0.06
  bfloat16: true
