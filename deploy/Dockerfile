# From the root of the checkout: docker build -f deploy/Dockerfile -t socialtl .
FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --create-home socialtl
COPY . /src
# faust-streaming has no wheel for ARM. Its source package needs no compiler: it falls back on pure Python.
RUN if [ "$(uname -m)" != x86_64 ]; then source=--no-binary=faust-streaming; fi \
    && pip install --no-cache-dir --only-binary :all: ${source:-} --constraint /src/constraints.txt /src
USER 10001
ENV XDG_CACHE_HOME=/home/socialtl/.cache SQLITE_TMPDIR=/var/tmp
# This fetches spaCy's pipeline and the encoder into the image, and fails the build if the installation does not work.
RUN socialtl demo > /dev/null
# A worker keeps a temporary store here, as large as its tables. It must be on disk, and writable under --read-only.
VOLUME /var/tmp
ENTRYPOINT ["socialtl"]
CMD ["worker"]
