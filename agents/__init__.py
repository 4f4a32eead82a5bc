"""Runs: the agents that draft and criticise a plan, and the journal that lets a run survive a crash."""
