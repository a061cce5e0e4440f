"""The model against the laws of war, real actions and its other targets. `make validate`."""
