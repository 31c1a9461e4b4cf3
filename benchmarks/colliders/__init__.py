"""The shape factory's benchmark, which `shapes.py` runs.

props    the props, CoACD's recorded results, and the outside judge
parts    a collider as the judge sees it, and the numbers that it stores
entries  each tool's attempt at a mesh
child    a call in a process of its own
scores   what a run finds, and whether the targets hold
tables   the same in Markdown
"""
