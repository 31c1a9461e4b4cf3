"""The engine's tolerances and rates, each with its reason.

Most lengths are shares of a pair's *size*: the bounding radius of its smaller piece, or that
piece's thickness if it is slender. The same numbers then serve dice and shipping containers. Speeds
are multiplied by the world's `length_scale`.
"""

# --- Finding contacts

# A pair gets contact points while it is still this far apart, plus whatever the tick's motion can
# close. More costs solver work; less lets a body that is shoved in mid-tick start to overlap.
SKIN = 0.02

# The broad phase's boxes have this much room around a moving piece, and enough for this many more
# ticks of its travel, so that it need not search for neighbours again in each.
BOX_ROOM = 0.08
BOX_TICKS = 2

# A manifold is kept until its pieces have moved this far. Its gaps are still measured in every
# tick; only the choice of points and of the normal is old.
REUSE_FLAT = 0.005

# A round piece other than a sphere carries an old point away from under itself, and would roll off.
REUSE_ROUND = 1e-4

# The search for a pair's normal ends when its gap is known this well, or after so many steps.
# Polyhedra need about five; a curved side halves its error in each.
SEARCH_TOLERANCE = 1e-5
SEARCH_STEPS = 24

# What reaches less far than this into a neighbour's edge slides over it: flush boxes are never
# quite flush, and what rests on one lies a little below the top of the next. That sag does not
# shrink with size, so small pairs get the second length (m), up to the third share.
GRAZE = 3e-3
GRAZE_LEAST = 8e-4
GRAZE_MOST = 0.04

# A normal within this angle (rad) of a face's is taken to be the face's, which does not tremble.
FACE_SNAP = 0.02

# The rim of a cylinder or cone stands on a polygon of this many corners. One corner always points
# down the slope, so the number does not show in rolling.
RIM_CORNERS = 12

# --- Solving them

# A tick is cut into sub-steps of about this rate (Hz). A stack's stiffness grows with the square
# of the rate but only in proportion to the sweeps, so each sub-step has just one as a rule.
SUBSTEP_RATE = 240.0

# How much longer a step is than the one that is certain not to overshoot (dynamics/steps.py). With
# a warm start and one sweep, an error that a sweep multiplies by t grows as the roots of
# z² - 2tz + t do. They leave the unit circle at t = -1/3, so this must stay under 4/3.
OVER_RELAXATION = 1.3

# Manifolds of one colour share no body and are solved at once. Each colour costs a round of NumPy
# calls, so those that find no place among this many share a last, gentler round. So do the last
# colours, while they hold no more than this share of all.
COLORS = 6
TAIL = 0.2

# A contact that closes by more than this share of the pair's size in a tick is an impact.
IMPACT = 5e-4

# Impacts get sweeps of their own, and a sub-step gets more while its last sweep still corrected
# this speed (m/s): as many as amount to this number of manifolds, from one up to these bounds. A
# small scene can afford to have each blow exact, and in a large one none stands out.
STIRRED = 2e-4
SPARE_WORK = 4000
IMPACT_SWEEPS_MOST = 24
SWEEPS_MOST = 8

# However large the scene, each sub-step gets a second sweep while any overlap is this deep.
DEEP = 0.03

# A run of sweeps ends early once one corrects only this share of what the first did.
CONVERGED = 0.003

# Slower hits (m/s) do not bounce, or a ball would never come to rest.
BOUNCE_SPEED = 0.5
BOUNCE_SWEEPS = 6

# Gaps and overlaps within this share of the pair's size are left alone.
SLOP = 2e-4

# A contact under load counts as closed until its gap is this share of the pair's size. Otherwise
# the least tremor would throw off the whole load, which then takes ticks to build up again.
GRIP = 2e-3

# Overlap is pushed out at this speed (m/s) at most. The push moves bodies without giving them any.
PUSH_SPEED = 3.0

# --- Carrying loads (dynamics/ballast.py)

# The share of its load that a resting body is lent as inertia, the factor by which that may grow in
# a tick, and the speed (m/s) above which it is taken back.
BALLAST = 1.0
BALLAST_GROWTH = 3.0
BALLAST_SPEED = 0.6

# Gravity is harder on a stack of small things, so pairs under this size (m) are lent as much more.
BALLAST_SIZE = 0.4

# A body with ballast that is slower than this (m/s) keeps this share of its speed in each tick.
SETTLING_SPEED = 0.05
SETTLING_DRAG = 0.85

# Before the first tick, loads are found in this many rounds of sweeps. Each lends more ballast, so
# three carry a thousand times a body's own weight.
LOADING_ROUNDS = 3
LOADING_SWEEPS = 25

# --- Sleep

# Islands are looked for this often (s), since finding them costs as much as a sub-step.
SLEEP_INTERVAL = 0.125
