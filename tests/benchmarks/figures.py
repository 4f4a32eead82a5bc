"""Benchmarks print figures beside their baselines and targets. They fail only if the product does."""

import statistics
import time


def show(name, figure, *, target="", is_met=None):
    verdict = "" if is_met is None else " met" if is_met else " MISSED"
    print(f"\n  {name:<62}{figure:>24}   {f'target {target}:' if target else ''}{verdict}", end="")


def timed(action):
    """Seconds, and the result."""
    start = time.perf_counter()
    result = action()
    return time.perf_counter() - start, result


def p95(values):
    return statistics.quantiles(values, n=20)[-1]


def latencies(seconds):
    return f"{1000 * statistics.median(seconds):.0f} ms, p95 {1000 * p95(seconds):.0f} ms"
