# For teaching: `balance` with the published rewards, survival and fall alone.
format: 1
task: balance
minutes: 1
rewards: {survival: 6, fall: -10, inverse_distance: 0, distance: 0, on_target: 0, command_change: 0}
