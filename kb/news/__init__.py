"""What linked news adds to a graph: `reports` of single events become `facts`, and `subjects` become `threads`."""
