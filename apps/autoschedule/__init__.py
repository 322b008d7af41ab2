"""Compares Halide's autoschedulers with the hand schedules. See docs/autoschedulers.md."""
