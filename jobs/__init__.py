"""Background work that survives crashes. The row is the truth; the broker's message is a hint."""
