# The shipped network that recognises a clicked ball. It sees only drawn examples.
format: 1
groups: 80000
steps: 30000
