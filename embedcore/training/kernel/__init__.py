"""The compiled CPU kernels. They need numba, and no torch."""
