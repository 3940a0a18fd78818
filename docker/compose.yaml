# The scaled deployment on one host. docs/deployment.md says how to make .env, with the three secrets, and start it.
name: mien

x-check: &check
  interval: 10s
  timeout: 10s
  retries: 3
  start_period: 2m

x-mien: &mien
  build:
    context: ..
    dockerfile: docker/Dockerfile
  restart: unless-stopped
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    DATABASE_URL: postgres://mien:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/mien
    REDIS_URL: redis://redis:6379/0
    MIEN_S3_URL: http://s3:8333/mien
    MIEN_S3_ACCESS_KEY: mien
    MIEN_S3_SECRET_KEY: ${S3_SECRET_KEY:?set it in .env}
    MIEN_SECRET_KEY: ${MIEN_SECRET_KEY:?set it in .env}
    MIEN_PUBLIC_URL: ${MIEN_PUBLIC_URL:-}
    MIEN_TIME_ZONE: ${MIEN_TIME_ZONE:-UTC}
    MIEN_WEBHOOK_ALLOWED_HOSTS: ${MIEN_WEBHOOK_ALLOWED_HOSTS:-}
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}
    s3: {condition: service_healthy}

services:
  web:
    <<: *mien
    command: [mien, web, --host, 0.0.0.0, --port, "8000"]
    ports: ["${MIEN_LISTEN:-127.0.0.1:8000}:8000"]
    healthcheck:
      <<: *check
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/readyz')"]

  worker:
    <<: *mien
    command: [mien, worker]
    healthcheck:
      <<: *check
      test: [CMD, mien, health]

  postgres:
    image: postgres:15
    restart: unless-stopped
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_USER: mien
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      <<: *check
      test: [CMD, pg_isready, -h, 127.0.0.1, -p, "5432", -U, mien]

  redis:
    image: redis:7.0
    restart: unless-stopped
    command: [redis-server, --save, ""]  # it holds nothing that must outlive it
    healthcheck:
      <<: *check
      test: [CMD, redis-cli, -p, "6379", ping]

  s3:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    # Only the S3 port, which asks for the keys, faces the other containers.
    command: [server, -dir=/data, -ip=127.0.0.1, -ip.bind=127.0.0.1, -master.telemetry=false,
              -master.volumeSizeLimitMB=1024, -volume.max=0, -s3, -s3.ip.bind=0.0.0.0, -s3.port=8333, -s3.port.iceberg=0]
    environment:
      AWS_ACCESS_KEY_ID: mien
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY:?set it in .env}
    volumes: ["files:/data"]
    healthcheck:
      <<: *check
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8333/healthz"]

volumes:
  database:
  files:
