"""A check's result as one HTML file, which needs no network and runs no script.

page      the way in: a chapter for each file, and the page that holds them
remarks   the findings
overview  the level's picture, with a pin at each finding
trails    the playtests
bodies    a card for each kind of body
charts    totals and motion
facts     a body's cost, and the same facts for JSON
markup    HTML in which a string is always text
style     the style sheet
level, solids, drawing, png  from shapes to pictures
"""
