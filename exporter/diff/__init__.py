"""What differs between two Scenes. `comparing.compare` is the way in.

comparing, matching   thing by thing, and which of the old is which of the new
walking, members      the changes within one thing, over its named values
colliders, arrays     those in colliders, and in what is too large to list
noise                 telling a change from rounding
changes               the result
words, places         values in words, and what an artist calls each
"""
