"""What each binding offers, one fact on each line."""

import dataclasses
import inspect
import re
import shutil
from pathlib import Path

import heddle
import pytest
from support import run

ROOT = Path(__file__).parents[2]

# The rest of its packages are its own business.
PERL = r"""
use Heddle;
say "exports $_" for @Heddle::EXPORT_OK;
for my $class ( 'Heddle', map {"Heddle::$_"} qw(Buffer Choice Clusters Device Error Event Feed Kernel Module Monitor
        Packed Partition Queue Scenarios Selector Statistics Trace Tunable) ) {
    for my $name ( grep { /^[a-z]/ && defined &{"${class}::$_"} } keys %{"${class}::"} ) {
        my $home = Sub::Util::subname( \&{"${class}::$name"} );
        say "$class->$name" if $home =~ /^${class}::\w+$/ || $home =~ /__ANON__/;
    }
}
"""


def signature_facts(name, function):
    """A parameter may be added at the end, or by keyword. One with a default keeps it."""
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    if parameters and parameters[0].name == "handle":  # Only the binding can call it.
        return
    yield name
    for place, each in enumerate(parameters):
        how = each.kind.description if each.kind > each.POSITIONAL_OR_KEYWORD else place
        default = "" if each.default is each.empty else f" = {each.default!r}"
        yield f"{name}({how}: {each.name}{default})"


def python_facts():
    for name in heddle.__all__:
        item = getattr(heddle, name)
        if not inspect.isclass(item):
            yield from signature_facts(name, item)
            continue
        yield name
        fields = [each.name for each in dataclasses.fields(item)] if dataclasses.is_dataclass(item) else []
        yield from (f"{name}.{field}" for field in (*fields, *inspect.get_annotations(item)) if field[0] != "_")
        for owner in (base for base in item.__mro__ if base.__module__.startswith("heddle")):
            for member, value in vars(owner).items():
                if member.startswith(("_", "set_")) and member != "__init__" and not is_own(value):
                    continue
                function = getattr(value, "__func__", value)
                is_function = inspect.isfunction(function)
                yield from signature_facts(f"{name}.{member}", function) if is_function else [f"{name}.{member}"]


def is_own(value):
    """scikit-learn adds methods of its own, such as set_fit_request."""
    return inspect.isfunction(value) and value.__name__.startswith("set_")


def perl_facts():
    """Only what the manual names is promised."""
    named = set(re.findall(r"\w+", (ROOT / "bindings/perl/Heddle/lib/Heddle.pod").read_text()))
    facts = run("-MSub::Util", "-E", PERL, program="perl").stdout.splitlines()
    return [fact for fact in facts if re.split("[ >]", fact)[-1] in named]


def dotnet_facts():
    if not shutil.which("dotnet"):
        pytest.skip("needs the .NET SDK")
    tests = ROOT / "build/dotnet/bin/Heddle.Tests/release_net8.0/Heddle.Tests.dll"
    return run(tests, "--surface", program="dotnet").stdout.splitlines()
