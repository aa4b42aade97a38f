"""Print the jars of a Neo4j release with their checksums. Needs Maven.

python scripts/list_jars.py org.neo4j:neo4j:5.26.30 org.neo4j.client:neo4j-browser:5.24.0 \
    > store/server/jars.tsv
python scripts/list_jars.py org.neo4j:neo4j:2025.12.1 > tests/store/neo4j-2025.12.1.tsv
"""

import hashlib
import re
import subprocess
import sys
import tempfile
from pathlib import Path

PROJECT = """<project><modelVersion>4.0.0</modelVersion>
<groupId>annograph</groupId><artifactId>jars</artifactId><version>1</version>
<dependencies>{}</dependencies></project>"""
DEPENDENCY = """<dependency>
<groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version></dependency>"""
RESOLVED = re.compile(
    r"([\w.-]+):([\w.-]+):jar:(?:([\w.-]+):)?([\w.-]+):(?:compile|runtime):(.+?\.jar)\b"
)


def resolve(coordinates: list[str]) -> str:
    """Return Maven's list of the runtime dependencies of these coordinates."""
    dependencies = "".join(DEPENDENCY.format(*each.split(":")) for each in coordinates)
    options = ["-DincludeScope=runtime", "-DoutputAbsoluteArtifactFilename", "-DoutputFile=list"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "pom.xml").write_text(PROJECT.format(dependencies))
        command = ["mvn", "--quiet", "--batch-mode", "dependency:list", *options]
        subprocess.run(command, cwd=folder, stdout=sys.stderr, check=True)
        return Path(folder, "list").read_text()


if __name__ == "__main__":
    print("group", "artifact", "version", "classifier", "sha256", sep="\t")
    for group, name, classifier, version, path in sorted(RESOLVED.findall(resolve(sys.argv[1:]))):
        checksum = hashlib.sha256(Path(path).read_bytes()).hexdigest()
        print(group, name, version, classifier, checksum, sep="\t")
