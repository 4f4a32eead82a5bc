#!/usr/bin/env python
"""The `labmap` command under the name that Django developers expect."""

from config.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
