# The scaled deployment on one host. docs/scaling.md says how to make .env, with the three secrets, and start it.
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
    # A proxy on this host comes from the gateway of the network below.
    FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-${MIEN_NETWORK:-172.29.83}.1}
    MIEN_WEBHOOK_ALLOWED_HOSTS: ${MIEN_WEBHOOK_ALLOWED_HOSTS:-}
    MIEN_CAMERA_UNCHECKED_HOSTS: ${MIEN_CAMERA_UNCHECKED_HOSTS:-}
    MIEN_CAMERA_SILENCE_SECONDS: ${MIEN_CAMERA_SILENCE_SECONDS:-}
    MIEN_CAMERA_WORKERS: ${MIEN_CAMERA_WORKERS:-}
    MIEN_FOLDER_REST_SECONDS: ${MIEN_FOLDER_REST_SECONDS:-}
    MIEN_WORKERS: ${MIEN_WORKERS:-}
    MIEN_HUNG_AFTER_SECONDS: ${MIEN_HUNG_AFTER_SECONDS:-}
    MIEN_MAX_UPLOAD_MB: ${MIEN_MAX_UPLOAD_MB:-}
    MIEN_RESERVED_DISK_MB: ${MIEN_RESERVED_DISK_MB:-}
    MIEN_REQUESTS_A_MINUTE: ${MIEN_REQUESTS_A_MINUTE:-}
    MIEN_OIDC_ISSUER: ${MIEN_OIDC_ISSUER:-}
    MIEN_OIDC_CLIENT_ID: ${MIEN_OIDC_CLIENT_ID:-}
    MIEN_OIDC_CLIENT_SECRET: ${MIEN_OIDC_CLIENT_SECRET:-}
    MIEN_OIDC_ROLES: ${MIEN_OIDC_ROLES:-}
    MIEN_OIDC_ROLE_CLAIM: ${MIEN_OIDC_ROLE_CLAIM:-}
    MIEN_OIDC_SCOPES: ${MIEN_OIDC_SCOPES:-}
    MIEN_OIDC_NAME: ${MIEN_OIDC_NAME:-}
    MIEN_OIDC_SESSION_HOURS: ${MIEN_OIDC_SESSION_HOURS:-}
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

  seaweedfs:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    network_mode: none  # its other ports ask for no key, and it cannot open the S3 port without one of them
    # Every quarter of an hour it rewrites each volume with more deleted bytes than the threshold. At 0, every volume.
    # It rests ten seconds after each batch that it looks at, so with one to a batch a large store would take hours.
    command: [server, -dir=/data, -ip=127.0.0.1, -ip.bind=127.0.0.1, -master.telemetry=false,
              -master.garbageThreshold=0.000000001, -master.maxParallelVacuumPerServer=32,
              -master.volumeSizeLimitMB=256, -volume.max=0,
              -s3, -s3.port=8333, -s3.port.iceberg=0, -s3.localSocket=/data/s3.sock]
    environment:
      AWS_ACCESS_KEY_ID: mien
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY:?set it in .env}
    volumes: ["files:/data"]
    healthcheck: &s3-answers
      <<: *check
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8333/healthz"]

  # The one way to SeaweedFS: its S3 socket, which asks for the keys.
  s3:
    image: alpine/socat:1.8.0.3
    restart: unless-stopped
    init: true
    command: ["TCP-LISTEN:8333,bind=0.0.0.0,fork,reuseaddr,nodelay,backlog=256", "UNIX-CONNECT:/data/s3.sock"]
    volumes: ["files:/data:ro"]
    depends_on:
      seaweedfs: {condition: service_healthy}
    healthcheck: *s3-answers

networks:
  default:
    ipam:
      config:
        - subnet: ${MIEN_NETWORK:-172.29.83}.0/24
          gateway: ${MIEN_NETWORK:-172.29.83}.1

volumes:
  database:
  files:
