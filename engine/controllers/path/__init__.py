"""Path followers: a timetable says how far along its curve each is, and riders how it sits there."""
