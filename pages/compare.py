"""Screen."""

from textstrata.ui import shell

shell.enter()
