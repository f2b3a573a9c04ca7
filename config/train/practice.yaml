# The settings of `maze-plate practice`, which adds the board, the rig and the budget.
format: 1
start_from: shipped
retry: 0.2
rigs:
  spread: 0.1
  mismatch: 0.06
rewards:
  arrival_speed: -3
  fall: -6
  stray: -6
  stall: -6
  off_route: -0.1
  near_hole: -20
  impact: -0.2
  command_change: -0.015
ppo:
  layers: [256, 128]
  learning_rate: 0.0005
  discount: 0.988
  gae_lambda: 0.92
  first_noise: 0.25
  last_noise: 0.07
  bfloat16: true
