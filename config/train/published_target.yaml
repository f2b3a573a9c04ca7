# For teaching: `target` with the published reward, the inverse of the distance.
format: 1
task: target
minutes: 1
rewards: {survival: 0, fall: 0, inverse_distance: 6, distance: 0, on_target: 0, command_change: 0}
ppo: {discount: 0.98, last_noise: 0.03}
