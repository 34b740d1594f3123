"""The torch modules. Each is the definition of its model."""
