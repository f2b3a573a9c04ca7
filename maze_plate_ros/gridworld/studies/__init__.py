"""The studies of the grid world. They need neither ROS nor PyBullet."""
