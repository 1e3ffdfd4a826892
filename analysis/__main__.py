import sys

from analysis.cli import command

sys.exit(command())
