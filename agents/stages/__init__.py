"""A stage takes typed values, asks the model one question, and returns typed values. The model chooses; code writes."""
