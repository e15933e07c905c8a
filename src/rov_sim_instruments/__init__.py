"""The sensors that are read on the tick: one file for each kind, and the maths that they share.

A vehicle's schema is made from theirs, so nothing here knows a vehicle or a scenario.
"""
