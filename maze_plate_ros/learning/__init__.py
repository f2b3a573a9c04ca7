"""Gymnasium environments, training and export. Importing this registers the environments."""

import gymnasium

gymnasium.register("MazePlate/Maze-v0", f"{__name__}.envs:MazeEnv")
gymnasium.register("MazePlate/MazeBullet-v0", f"{__name__}.bullet_env:MazeBulletEnv")
gymnasium.register("MazePlate/MazeEndToEnd-v0", f"{__name__}.envs:EndToEndEnv")
gymnasium.register("MazePlate/Quest-v0", f"{__name__}.envs:QuestEnv")
gymnasium.register("MazePlate/Balance-v0", f"{__name__}.envs:HoldEnv", kwargs={"task": "balance"})
gymnasium.register("MazePlate/Target-v0", f"{__name__}.envs:HoldEnv", kwargs={"task": "target"})
