# For teaching: route following with the classic three rewards alone.
format: 1
minutes: 2
curriculum:
  - {boards: {blocks: 100}, side: 3, until: 0.2}
boards: {blocks: 500}
rewards:
  waypoint_velocity: 10
  route_time: -0.1
  waypoint: 0.2
  # Ours, turned off:
  progress: 0
  arrival: 0
  arrival_speed: 0
  fall: 0
  stray: 0
  stall: 0
  off_route: 0
  near_hole: 0
  impact: 0
  command_change: 0
