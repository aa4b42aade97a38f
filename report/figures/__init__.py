"""The figures. Each is built once as a `Drawing`, which `svg.py` or `mpl.py` renders."""
