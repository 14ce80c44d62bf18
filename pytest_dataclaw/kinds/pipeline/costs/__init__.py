"""Cost objectives: a solution must give the right outputs, and is scored by the work that the engine counts.

A solution is a setup, which is not counted but may store only so much, and a workload, which is counted and runs once
for each request. The setup never sees a request, so it cannot work out the answers in advance.
"""
