"""otviz's speed, as ratios to peers measured in the same run. Start with `python -m benchmarks`."""
