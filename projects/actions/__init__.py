"""Every write. Pages, REST, commands and tasks check access and then call one of these."""
