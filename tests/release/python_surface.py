"""Prints a line for each public name and parameter of the `occonfig` that Python finds."""

import importlib
import inspect
import pkgutil

import occonfig


def is_ours(thing):
    return getattr(thing, "__module__", "").startswith("occonfig")


def describe(name, thing):
    print(name)
    if inspect.isclass(thing) and is_ours(thing):
        for member in {*dir(thing), *getattr(thing, "_fields", [])} - set(dir(Exception)):
            if not member.startswith("_"):
                describe(f"{name}.{member}", inspect.getattr_static(thing, member, None))
        describe(f"{name}.__init__", thing.__init__)
    elif isinstance(thing, (classmethod, staticmethod)):
        describe(name, thing.__func__)
    elif inspect.isfunction(thing) and is_ours(thing):
        for place, parameter in enumerate(inspect.signature(thing).parameters.values()):
            print(name, parameter.name, "" if parameter.kind == parameter.KEYWORD_ONLY else place)
            if parameter.default is not parameter.empty:
                print(name, parameter.name, "is optional")


for exported in occonfig.__all__:
    describe(exported, getattr(occonfig, exported))
for key, value in vars(occonfig).items():
    if key.isupper() and isinstance(value, str) and not key.startswith("_"):
        print(key, repr(value))
for found in pkgutil.iter_modules(occonfig.__path__):
    if not found.name.startswith(("_", "pytest")):
        for key, value in vars(importlib.import_module(f"occonfig.{found.name}")).items():
            if getattr(value, "__module__", None) == f"occonfig.{found.name}":
                describe(f"{found.name}.{key}", value)
