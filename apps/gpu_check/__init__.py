"""What scripts/gpu-check runs in Python."""
