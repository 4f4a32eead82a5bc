"""The chat model: an endpoint that the user configured, or Ollama with a model of our own."""
