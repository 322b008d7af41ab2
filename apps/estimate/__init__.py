"""Estimates the NEON kernels' cost without ARM hardware."""
