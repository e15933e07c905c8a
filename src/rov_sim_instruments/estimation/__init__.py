"""The maths of the estimate, with which each kind of instrument corrects it."""
