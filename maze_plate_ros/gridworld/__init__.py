"""One grid world, its learners, and the planners and studies made of them. Importing this registers it."""

import gymnasium

gymnasium.register("MazePlate/Grid-v0", f"{__name__}.env:GridEnv")
