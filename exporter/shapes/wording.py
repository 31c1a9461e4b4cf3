"""Numbers as the factory's findings say them."""


def distance_text(metres: float) -> str:
    """Three digits, in the unit that suits them: "0.4 mm", "125 mm", "2.5 m"."""
    if metres >= 0.9995:
        return f"{float(f'{metres:.3g}'):g} m"
    return f"{metres * 1000:.3g} mm" if metres >= 1e-6 else "under 0.001 mm"


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count} {one if count == 1 else many or one + 's'}"
