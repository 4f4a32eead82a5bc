"""The parts of the pipeline. Each orders stages and commits their results through the desk."""
