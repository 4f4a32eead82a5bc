from rich.console import Console

# Stdout belongs to the command being run. Soft wrapping keeps a URL in one piece.
console = Console(stderr=True, soft_wrap=True, markup=False, highlight=False, emoji=False)
