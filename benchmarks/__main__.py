"""`python -m benchmarks [NAME ...]` prints a Markdown table for each benchmark."""

import gc
import pkgutil
import sys
from importlib import import_module

import benchmarks

names = [module.name for module in pkgutil.iter_modules(benchmarks.__path__) if not module.name.startswith("_")]
modules = {name: module for name in names if hasattr(module := import_module(f"benchmarks.{name}"), "run")}
if unknown := set(sys.argv[1:]) - modules.keys():
    sys.exit(f"no benchmark is called {', '.join(sorted(unknown))}; there are {', '.join(modules)}")
for name in sys.argv[1:] or modules:
    gc.collect()
    gc.freeze()  # or a search through what earlier benchmarks left would be timed as some job's slowest run
    print(f"\n## {name}\n\n| measure | ours | baseline | ratio | aim |\n|---|---|---|---|---|", flush=True)
    for figure in modules[name].run():
        print(figure, flush=True)
