# The annograph command. Build from the top of the repository:
#   docker build --file docker/Dockerfile --tag annograph .
FROM python:3.14-slim

RUN --mount=type=bind,target=/source,rw pip install --no-cache-dir /source

# Any user id can write here, so results in /data can belong to whoever runs the container.
RUN useradd --uid 1000 annograph && install --directory --mode 1777 /data /state
ENV HOME=/state \
    ANNOGRAPH_HOME=/state/store \
    ANNOGRAPH_CACHE=/state/cache \
    NUMBA_CACHE_DIR=/state/numba
USER annograph
WORKDIR /data

ENTRYPOINT ["annograph"]
CMD ["--help"]
