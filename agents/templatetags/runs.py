from django import template

register = template.Library()


@register.filter
def dollars(cost: float | None) -> str:
    return "cost unknown" if cost is None else f"${cost:,.2f}" if cost >= 0.1 or not cost else f"${cost:.4f}"


@register.filter
def usage_line(usage: dict[str, float | None]) -> str:
    read, written = usage["prompt_tokens"], usage["completion_tokens"]
    tokens = "tokens unknown" if read is None or written is None else f"{read:,} tokens in, {written:,} out"
    minutes, seconds = divmod(int(usage["seconds"] or 0), 60)
    time = f"{minutes} min {seconds} s" if minutes else f"{seconds} s"
    return f"Calls: {usage['calls']} · {tokens} · {time} · {dollars(usage['cost'])}"
