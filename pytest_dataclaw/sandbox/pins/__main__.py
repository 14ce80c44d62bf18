"""Pin an environment anew: `python -m pytest_dataclaw.sandbox.pins NAME SPEC...`."""

import argparse
import json

from pytest_dataclaw.sandbox.pins import PINNED_PLATFORM, pin_file, solve
from pytest_dataclaw.sandbox.spec import Environment

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name")
    parser.add_argument("specs", nargs="+")
    options = parser.parse_args()
    name, specs = options.name, options.specs
    pins = solve(Environment(name, tuple(specs)), PINNED_PLATFORM)
    pin_file(name).write_text("[\n" + ",\n".join(map(json.dumps, pins)) + "\n]\n", encoding="utf-8")
    print(f"{pin_file(name)}: {len(pins)} packages, {sum(pin['size'] for pin in pins) >> 20} MB")
