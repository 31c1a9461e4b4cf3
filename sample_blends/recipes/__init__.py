"""How each sample is modelled. `level`, `stack` and `gallery` each fill the open, empty file."""
