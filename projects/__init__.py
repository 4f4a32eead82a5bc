"""Users, labs, projects and the history of their plans."""
