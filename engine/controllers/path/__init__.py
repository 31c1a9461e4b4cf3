"""Path followers: a timetable says how far along the curve each is, its riders how they sit."""
