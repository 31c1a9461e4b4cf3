"""What particles, and the edges and faces between them, touch of the bodies.

Once a tick, `neighbours` pairs particles with the pieces near them. `planes` gives each particle
the planes that it must stay before, and `crossings` does so for the points of edges and faces that
a corner or a thin bar is about to meet. In each sub-step `pressing` holds them to those planes. At
the end `guard` stops any particle that went where nobody had looked.
"""

from .contacts import Contacts
from .surface import Surface

__all__ = ["Contacts", "Surface"]
