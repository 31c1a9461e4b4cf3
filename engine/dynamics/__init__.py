"""Moves the bodies: contact impulses, integration and sleep.

stepper                the order of it all
movers, gyroscope      the bodies that move in this tick, and their free flight
rows, coloring         contacts as rows, and which of those can be solved at once
solver, sweep, steps   the solver's passes, its inner loop, and how far each row may go
ballast                inertia that is lent to a body under a load
runaways               limits on wild bodies
sleep                  islands, which fall asleep and wake as one
"""
