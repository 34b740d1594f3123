"""What the process may use: limits, costs, memory, threads and storage."""
