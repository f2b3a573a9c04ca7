"""The browser dashboard: its server and its guard. The node in `nodes` connects it to the graph."""
