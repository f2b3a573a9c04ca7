"""Bags: writing them, reading them, and making sense of the runs in them. None of it needs ROS."""
