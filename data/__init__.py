"""The built-in samples: model-written passages and synthetic papers."""
