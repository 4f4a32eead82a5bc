"""The literature survey: plan subtasks, search for each, score what was found, replan what is weak, report."""
