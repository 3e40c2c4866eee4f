"""Speed beside the peers, and quality. Run `python -m benchmarks --help`."""
