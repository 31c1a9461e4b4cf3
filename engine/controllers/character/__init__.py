"""The character controller: a kinematic body that walks. stride.py gives the order of a tick."""
