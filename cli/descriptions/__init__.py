"""A Scene's parts as `rigidkit inspect` says them: in a few words each, and for `--json`."""
