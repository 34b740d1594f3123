"""Settings, devices, the training loop and the compiled CPU kernels."""
