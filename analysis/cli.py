"""The mercafresh command. Its imports are lazy, so that --help is instant."""

import argparse
import gc
import io
import logging
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from analysis.config.kinds import KINDS
from analysis.errors import InputError, ToolError
from analysis.files.shipped import SAMPLES
lazy from analysis.archive.records import SUMMARY, read_summary
lazy from analysis.init.start import start
lazy from analysis.output.diff import diff
lazy from analysis.output.documents import list_facts
lazy from analysis.output.refresh import refresh
lazy from analysis.output.run import FIGURES, run
lazy from analysis.output.terminal import closing_words
lazy from analysis.report.includes import copy_section
lazy from analysis.settings import load

STOPS = [getattr(signal, n) for n in ("SIGTERM", "SIGHUP", "SIGQUIT") if hasattr(signal, n)]


def command() -> int:
    """`main`, for a process of its own, where the garbage collector can be told to rest.

    It would otherwise go through scikit-learn and pandas many times as they load, and at exit.
    """
    gc.set_threshold(200_000)
    try:
        return main()
    finally:
        gc.freeze()


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    log, handler = logging.getLogger("analysis"), logging.StreamHandler()
    log.setLevel(logging.INFO if sys.stderr.isatty() else logging.WARNING)
    log.addHandler(handler)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a terminal may lack a letter of a name
            stream.reconfigure(errors="backslashreplace")
    # A closed terminal cleans up as Ctrl-C does, so no customers are left in a temporary folder.
    heeded = [each for each in STOPS if signal.getsignal(each) != signal.SIG_IGN]
    before = {each: signal.signal(each, _stop) for each in heeded}
    try:
        options.command(options)
    except (InputError, ToolError, OSError) as error:
        print(f"mercafresh: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        print("mercafresh: interrupted", file=sys.stderr)
        return 130
    finally:
        log.removeHandler(handler)
        for each, earlier in before.items():
            signal.signal(each, earlier)
    return 0


def _stop(number: int, frame: object) -> None:
    for each in STOPS:  # the shell and the kernel may each send one
        signal.signal(each, signal.SIG_IGN)
    raise KeyboardInterrupt


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mercafresh", description="Whom to call, what it will earn, and how sure that is."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    init = commands.add_parser("init", help="write a commented study.yml and a report.qmd here")
    init.add_argument(
        "files",
        nargs="*",
        type=Path,
        metavar="FILE",
        help="orders or past customers; else a sample",
    )
    init.add_argument(
        "--orders", action="store_true", help="it is a log of orders; default: guessed"
    )
    init.add_argument("--kind", choices=KINDS, help="default: guessed from the outcome's name")
    init.add_argument("--outcome", metavar="COLUMN", help="default: guessed")
    init.set_defaults(command=_init)

    analyse = commands.add_parser("analyse", help="write the numbers and the CSV files")
    report = commands.add_parser("report", help="write the same, and the HTML and PDF reports")
    for each in (analyse, report):
        each.add_argument("study", nargs="?", type=Path, default=Path("study.yml"))
        each.add_argument(
            "--out",
            type=Path,
            metavar="DIR",
            help="for a trial; default: reports/PERIOD, with the charts in figures/",
        )
    report.add_argument("--to", choices=["html", "pdf"], help="default: both")
    analyse.set_defaults(command=_run, formats=[], to=None)
    report.set_defaults(command=_run, formats=["html", "pdf"])

    again = commands.add_parser("refresh", help="take those who have ordered off the team's sheet")
    again.add_argument("study", nargs="?", type=Path, default=Path("study.yml"))
    again.set_defaults(command=_refresh)

    facts = commands.add_parser("facts", help="print each fact and flag that a section may use")
    facts.add_argument("study", nargs="?", type=Path, default=Path("study.yml"))
    facts.set_defaults(command=_facts)

    copy = commands.add_parser("copy", help="copy a section of the report here, to reword it")
    copy.add_argument("section", nargs="?", help="without it, the sections are listed")
    copy.set_defaults(command=_copy)

    diff = commands.add_parser("diff", help="show what moved between two summary.json files")
    diff.add_argument("old", type=Path)
    diff.add_argument("new", type=Path)
    diff.add_argument("--all", action="store_true", help="list every entry that moved, too")
    diff.set_defaults(command=_diff)
    return parser


def _init(options: argparse.Namespace) -> None:
    print(start(options.files, options.kind, options.outcome, options.orders))


def _run(options: argparse.Namespace) -> None:
    settings = load(options.study)
    formats = [options.to] if options.to else options.formats
    # A checkout's figures/ are those of its main sample, or of the analyst's own study.
    is_aside = options.study.resolve().parent in [Path("data", n).resolve() for n in SAMPLES[1:]]
    figures = None if options.out or is_aside else FIGURES
    print(closing_words(run(settings, options.out, formats, options.study.parent, figures)))


def _refresh(options: argparse.Namespace) -> None:
    print(refresh(load(options.study), options.study.parent))


def _facts(options: argparse.Namespace) -> None:
    print(list_facts(load(options.study), options.study.parent))


def _copy(options: argparse.Namespace) -> None:
    print(copy_section(options.section))


def _diff(options: argparse.Namespace) -> None:
    paths = (each / SUMMARY if each.is_dir() else each for each in (options.old, options.new))
    old, new = map(read_summary, paths)
    print(diff(old, new, options.all))
