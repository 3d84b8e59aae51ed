"""Prints the licence notices of the Rust crates that are compiled into the wheel.

`make notices` saves them as THIRD-PARTY-NOTICES, and `make lint` checks that the file is current.
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

PLATFORMS = ["x86_64-unknown-linux-gnu", "aarch64-apple-darwin", "x86_64-pc-windows-msvc"]
NOTICE = re.compile(r"(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)


def linked_crates() -> list[dict[str, Any]]:
    """The crates that the native module links on any platform. Macros and build tools are not."""
    filters = [f"--filter-platform={platform}" for platform in PLATFORMS]
    line = ["cargo", "metadata", "--locked", "--format-version=1", *filters]
    metadata = json.loads(subprocess.run(line, stdout=subprocess.PIPE, check=True).stdout)
    packages = {package["id"]: package for package in metadata["packages"]}
    edges = {node["id"]: node["deps"] for node in metadata["resolve"]["nodes"]}
    linked = [key for key, package in packages.items() if package["name"] == "claec-tsp-py"]
    for key in linked:
        for edge in edges[key]:
            is_normal = any(kind["kind"] is None for kind in edge["dep_kinds"])
            is_macro = packages[edge["pkg"]]["targets"][0]["kind"] == ["proc-macro"]
            if is_normal and not is_macro and edge["pkg"] not in linked:
                linked.append(edge["pkg"])
    return [packages[key] for key in sorted(linked) if packages[key]["source"]]


def notices(crate: dict[str, Any]) -> list[str]:
    """A crate's licence files. Where it offers MIT as one choice, we take that."""
    folder = Path(crate["manifest_path"]).parent
    files = [
        path for path in sorted(folder.iterdir()) if NOTICE.match(path.name) and path.is_file()
    ]
    if " AND " not in crate["license"] and any("MIT" in path.name.upper() for path in files):
        files = [path for path in files if re.search("MIT|NOTICE", path.name.upper())]
    # The one font that pictures are lettered in.
    files += folder.glob("fonts/Hack-Regular.txt")
    authors = ", ".join(re.sub(" <.*>", "", author) for author in crate["authors"])
    texts = [
        "\n".join(map(str.rstrip, path.read_text("utf-8").strip().splitlines())) for path in files
    ]
    return texts or [
        f"By {authors or 'its authors'}, under {crate['license']}. It ships no notice."
    ]


def main() -> None:
    users: dict[str, list[str]] = {}
    for crate in linked_crates():
        for text in notices(crate):
            users.setdefault(text, []).append(
                f"{crate['name']} {crate['version']} ({crate['license']})"
            )
    parts = ["claec-tsp's native code contains these Rust crates, under these licences."]
    parts += ["\n".join(["=" * 100, *crates, "", text]) for text, crates in users.items()]
    sys.stdout.buffer.write("\n\n".join(parts).encode() + b"\n")


if __name__ == "__main__":
    main()
