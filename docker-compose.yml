# Put WARDLIGHT_URL and POSTGRES_PASSWORD in a file named .env. See docs/operations.md.
name: wardlight

x-wardlight: &wardlight
  build: .
  restart: unless-stopped
  init: true
  environment:
    WARDLIGHT_URL: ${WARDLIGHT_URL:?set it to the address that staff will open, such as https://wardlight.example.org}
    WARDLIGHT_BIND: 0.0.0.0:8443
    DATABASE_URL: postgres://wardlight@postgres/wardlight
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    REDIS_URL: redis://redis:6379/0
  volumes:
    - data:/data
    - ${WARDLIGHT_RECORDINGS:-recordings}:/recordings:ro
  depends_on:
    web: {condition: service_healthy}

x-checks: &checks
  interval: 60s
  timeout: 20s
  start_period: 5m

services:
  web:
    <<: *wardlight
    command: [wardlight, process, web, --prepare]
    ports: ["${WARDLIGHT_PORT:-443}:8443"]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
    healthcheck:
      <<: *checks
      test: [CMD, wardlight, process, web, --check]

  video:
    <<: *wardlight
    command: [wardlight, process, video]
    healthcheck:
      <<: *checks
      test: [CMD, wardlight, process, video, --check]

  live:
    <<: *wardlight
    command: [wardlight, process, live]
    healthcheck:
      <<: *checks
      test: [CMD, wardlight, process, live, --check]

  alerts:
    <<: *wardlight
    command: [wardlight, process, alerts]
    healthcheck:
      <<: *checks
      test: [CMD, wardlight, process, alerts, --check]

  beat:
    <<: *wardlight
    command: [wardlight, process, beat]
    healthcheck:
      <<: *checks
      test: [CMD, wardlight, process, beat, --check]

  recorder:
    <<: *wardlight
    command: [wardlight, process, recorder]
    healthcheck:
      <<: *checks
      test: [CMD, wardlight, process, recorder, --check]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: wardlight
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=wardlight]
      interval: 5s
      retries: 12

  redis:
    image: redis:7
    restart: unless-stopped
    # Nothing is saved: a message only wakes a worker, and the database says what is to do.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  database:
  recordings:
