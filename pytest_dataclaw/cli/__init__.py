"""The dce command. Each command is the `app` of a module, loaded only when named."""

import sys
from importlib import import_module

from pytest_dataclaw.errors import DceError
from pytest_dataclaw.interrupts import remembering_interrupts

COMMANDS = {
    "new": "Write a small task that passes its check.",
    "derive": "Write hidden data and mutants for a task that lacks them.",
    "tasks": "List the tasks, or export them.",
    "try": "Open a shell in a task's sandbox, and grade it on exit.",
    "trial": "Sit a task from a shell, one command at a time.",
    "diff": "Compare two table files by value.",
    "report": "Merge runs into JSON, Markdown and HTML reports.",
    "compare": "Say whether one run is better than another.",
    "regrade": "Grade saved submissions again, with no agent.",
    "engines": "List, install and prune engines.",
    "doctor": "Say what works on this machine, and how to mend the rest.",
    "serve": "Serve tasks as OpenEnv episodes.",
    "mcp": "Serve one trial to an MCP client.",
    "export": "Write tasks as a dataset for Harbor.",
    "prep": "Prepare and evaluate PrepBench workspaces.",
    "dab": "Export and score DAB submissions.",
}
_MODULES = {"try": "try_task"}


def main() -> None:
    name, *args = sys.argv[1:] or ["--help"]
    if name not in COMMANDS:
        asked = name in ("-h", "--help")
        lines = [] if asked else [f"dce: there is no command {name!r}", ""]
        lines += ["Usage: dce COMMAND [--help]", "", *(f"  {key:<9}{text}" for key, text in COMMANDS.items())]
        print("\n".join(lines), file=sys.stdout if asked else sys.stderr)
        sys.exit(0 if asked else 2)
    try:
        with remembering_interrupts():
            import_module(f"{__name__}.{_MODULES.get(name, name)}").app(args, prog_name=f"dce {name}")
    except KeyboardInterrupt:
        sys.exit(130)
    except (DceError, OSError) as error:
        print(f"dce {name}: {error}", file=sys.stderr)
        sys.exit(2)
