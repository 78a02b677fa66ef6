"""The ranking features of each task. To add one, put a named column in that task's `features` function.

The network learns its weight at the next fit. An entry in the task's FIXED_WEIGHTS makes it count before there is
enough data to train on. Features that every task uses are in common.py.
"""
