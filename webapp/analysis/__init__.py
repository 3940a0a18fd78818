"""The jobs that run the engine over recordings, the flags that they raise, and the model registry."""
