# From the root of the checkout: docker build -f deploy/Dockerfile -t socialtl .
FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --create-home socialtl
COPY . /src
RUN pip install --no-cache-dir --only-binary :all: --constraint /src/constraints.txt /src
USER 10001
ENV XDG_CACHE_HOME=/home/socialtl/.cache
# This fetches spaCy's pipeline into the image, and fails the build if the installation does not work.
RUN socialtl demo > /dev/null
ENTRYPOINT ["socialtl"]
CMD ["worker"]
