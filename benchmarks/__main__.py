"""`python -m benchmarks [NAME…] [--quick]`: check each answer, then print ratios to the peers."""

import argparse
import pkgutil
import sys
from importlib import import_module
from pathlib import Path

from .frame import Bench


def main() -> int:
    folder = Path(__file__).parent
    # Found by their source, so that listing them imports no peer.
    names = [
        module.name
        for module in pkgutil.iter_modules([str(folder)])
        if not module.ispkg and "\ndef run(" in (folder / f"{module.name}.py").read_text("utf-8")
    ]
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(names)}")
    parser.add_argument("--quick", action="store_true", help="use small inputs only")
    args = parser.parse_args()
    if unknown := sorted(set(args.names) - set(names)):
        parser.error(f"no benchmark {unknown[0]!r}; there are {', '.join(names)}")

    bench = Bench(args.quick)
    for name in args.names or names:
        module = import_module(f".{name}", __package__)
        print(f"\n{name}: {(module.__doc__ or '').partition(chr(10))[0]}", flush=True)
        module.run(bench)
    print(f"\nWrong answers: {len(bench.wrong)}. Targets missed: {len(bench.missed)}.")
    return 1 if bench.wrong else 0


if __name__ == "__main__":
    sys.exit(main())
