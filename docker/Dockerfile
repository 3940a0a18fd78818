# Build from the repository's root: docker build -f docker/Dockerfile -t mien .
FROM python:3.14-slim AS build
WORKDIR /source
COPY . .
RUN python -m pip wheel --wheel-dir wheels --constraint requirements.txt ".[scaled]"
RUN python -m venv --without-pip /opt/mien
RUN python -m pip --python /opt/mien/bin/python install --no-index --find-links wheels "mien[scaled]"

FROM python:3.14-slim
COPY --from=build /opt/mien /opt/mien
RUN useradd --system --uid 10001 --home-dir /data mien && install -d -o mien -m 700 /data
USER 10001
ENV PATH=/opt/mien/bin:$PATH MIEN_DATA_DIR=/data
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=2m CMD ["mien", "health"]
CMD ["mien", "serve", "--host", "0.0.0.0"]
