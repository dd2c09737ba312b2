"""Development only: benchmarks, screenshots and demos."""
