"""The dotnet suite puts the SDK on the path, builds the examples and makes the packages before it runs these."""

import os
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
VERSION = (ROOT / "VERSION").read_text().strip()
PROGRAMS = ROOT / "build/dotnet/bin"

NET8 = "<TargetFramework>net8.0</TargetFramework>"
# Mono's assemblies stand in for the targeting pack, which needs a feed.
NET48 = """<TargetFramework>net48</TargetFramework>
    <FrameworkPathOverride>/usr/lib/mono/4.5</FrameworkPathOverride>
    <AutomaticallyUseReferenceAssemblyPackages>false</AutomaticallyUseReferenceAssemblyPackages>
    <DisableImplicitFrameworkReferences>true</DisableImplicitFrameworkReferences>
    <LangVersion>12</LangVersion>"""
NET48_FACADE = "$(MSBuildExtensionsPath)Microsoft/Microsoft.NET.Build.Extensions/net461/lib/netstandard.dll"
NET48_ITEMS = f"""<Using Remove="@(Using)" />
    <Using Include="System" />
    <Reference Include="{NET48_FACADE}" />"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


class Consumer:
    """A user's project outside the checkout. Its home, and so its NuGet cache, is new, and Heddle has no variable."""

    def __init__(self, home, package, program):
        self.home, self.package = home, package
        self.folder = home / "My Projects/Yield Zones"
        self.folder.mkdir(parents=True)
        feed = home / "Folder Feed"
        feed.mkdir()
        for file in (ROOT / "dist").glob(f"*.{VERSION}.nupkg"):
            (feed / file.name).symlink_to(file)
        (self.folder / "nuget.config").write_text(
            f'<configuration><packageSources><clear /><add key="heddle" value="{feed}" /></packageSources>'
            "</configuration>"
        )
        (self.folder / "Program.cs").write_text(program)
        self.target(NET8)
        self.environment = {name: value for name, value in os.environ.items() if name.startswith(("DOTNET", "MSBUILD"))}
        self.environment.pop("DOTNET_CLI_HOME", None)
        self.environment |= {"HOME": str(home), "PATH": f"{Path(shutil.which('dotnet')).parent}:{os.defpath}"}

    def target(self, properties, items=""):
        (self.folder / "App.csproj").write_text(f"""<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    {properties}
    <OutputType>Exe</OutputType>
    <ImplicitUsings>enable</ImplicitUsings>
    <TreatWarningsAsErrors>true</TreatWarningsAsErrors>
    <UseSharedCompilation>false</UseSharedCompilation>
  </PropertyGroup>
  <ItemGroup>
    <PackageReference Include="{self.package}" Version="{VERSION}" />
    {items}
  </ItemGroup>
</Project>""")

    def run(self, *command):
        return run(*command, cwd=self.folder, env=self.environment)

    def publish(self, *options):
        """Gives the folder, which has been moved, as when a program is shipped."""
        self.run("dotnet", "publish", "--configuration", "Debug", "--output", "published", *options)
        shipped = self.home / "Program Files"
        shutil.rmtree(shipped, ignore_errors=True)
        return (self.folder / "published").rename(shipped)
